// Package v1 is the current version of the backup API.
// +groupName=backup.example.com
package v1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Compression is how a snapshot is packed.
// +kubebuilder:validation:Enum=None;Gzip;Zstd
type Compression string

// Retention says which snapshots to keep.
// +kubebuilder:validation:ExactlyOneOf=count;age
type Retention struct {
	// +kubebuilder:validation:Minimum=1
	Count *int32           `json:"count,omitempty"`
	Age   *metav1.Duration `json:"age,omitempty"`
}

// BackupPolicySpec chooses volumes and says how often to copy them.
type BackupPolicySpec struct {
	// Schedule is a cron expression, in UTC.
	// +kubebuilder:validation:MinLength=9
	Schedule string `json:"schedule"`

	// Volumes selects claims in the policy's namespace.
	Volumes metav1.LabelSelector `json:"volumes"`

	// +kubebuilder:default=Zstd
	Compression Compression `json:"compression,omitempty"`

	// +kubebuilder:default={count: 7}
	Retention Retention `json:"retention,omitempty"`

	// Key encrypts the snapshots.
	// +k8s:immutable
	Key *corev1.SecretKeySelector `json:"key,omitempty"`
}

// BackupPolicyStatus is what the last run left behind.
type BackupPolicyStatus struct {
	Stored *resource.Quantity `json:"stored,omitempty"`

	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:resource:shortName=bp
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Schedule,type=string,JSONPath=.spec.schedule

// BackupPolicy copies volumes on a schedule.
type BackupPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   BackupPolicySpec   `json:"spec"`
	Status BackupPolicyStatus `json:"status,omitempty"`
}
