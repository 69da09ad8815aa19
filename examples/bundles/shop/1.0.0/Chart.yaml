apiVersion: v2
name: shop
description: A storefront with its database.
version: 1.0.0
appVersion: "2.4.1"
kubeVersion: ">=1.27.0-0"
