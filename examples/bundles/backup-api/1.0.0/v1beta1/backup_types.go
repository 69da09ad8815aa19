// Package v1beta1 is an older name for the same API.
// +groupName=backup.example.com
package v1beta1

import v1 "example.com/backup/api/v1"

// BackupPolicy copies volumes on a schedule.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:deprecatedversion:warning="use backup.example.com/v1"
type BackupPolicy v1.BackupPolicy
