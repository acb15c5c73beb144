package kube

import "slices"

// The marks that this provider leaves on objects of its own. They are a stored format.
const (
	// OwnManager is the field manager of those objects.
	OwnManager        = "appexposure"
	managedByLabel    = "app.kubernetes.io/managed-by"
	managedByValue    = "terraform-provider-appexposure"
	claimAnnotation   = "appexposure/claim"
	intentAnnotation  = "appexposure/intent"
	ownerAnnotation   = "appexposure/owner"
	ownObjectSelector = managedByLabel + "=" + managedByValue
)

// Claim is the claim of the resource instance that made the object, or "".
func (o *Object) Claim() string { return o.Annotations[claimAnnotation] }

// Owner is the owner that a bundle has marked on the object, or "".
func (o *Object) Owner() string { return o.Annotations[ownerAnnotation] }

// ClaimedByOther reports whether another resource instance has taken the object over. An imported one has no claim yet.
func (o *Object) ClaimedByOther(claim string) bool {
	return claim != "" && o.Claim() != "" && o.Claim() != claim
}

// BundledKeys lists the keys that a bundle has written in one map of the object, such as ("spec").
func (o *Object) BundledKeys(field ...string) []string { return o.HeldKeys(OwnManager, field...) }

// LostData lists those of a Secret's keys that someone else has changed or removed since a bundle wrote them. After
// such an edit our field manager no longer holds the key, so the data need not be read.
func (o *Object) LostData(keys ...string) []string { return o.LostDataOf(OwnManager, keys) }

// LostDataOf is LostData for the keys of any field manager.
func (o *Object) LostDataOf(manager string, keys []string) []string {
	held := o.HeldKeys(manager, "data")
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return slices.Contains(held, key) })
}
