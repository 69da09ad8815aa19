module example.com/backup/api

go 1.24
