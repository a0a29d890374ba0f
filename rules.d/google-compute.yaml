# Compute Engine, and what `gcloud compute` prints as JSON. https://cloud.google.com/compute/docs/reference/rest/v1
version: 1
name: google-compute
hosts: [compute.googleapis.com, compute.mtls.googleapis.com, "compute.*.rep.googleapis.com", www.googleapis.com]
openTls: false

shapes:
  # The keys that Secure Boot trusts, in base64.
  blobs: [shieldedInstanceInitialState, disks.shieldedInstanceInitialState]
  image-details: [licenseCodes, guestOsFeatures, rawDisk, sourceType, enableConfidentialCompute]
  resource: [<blobs>, <image-details>, satisfiesPz*, physicalBlockSizeBytes, source*Id,
    disks: [kind, index, interface, guestOsFeatures, architecture], networkInterfaces: [kind, accessConfigs.kind],
    metadata.kind, shieldedInstanceIntegrityPolicy, startRestricted, keyRevocationActionType]
  # A change to labels, tags or metadata must quote these. It starts from a read of the one resource, which keeps them.
  fingerprints: [fingerprint, labelFingerprint, metadata.fingerprint, tags.fingerprint, networkInterfaces.fingerprint]
  # Metadata values are start-up scripts and SSH keys. The keys of the metadata stay.
  listed: [<resource>, <fingerprints>, kind, licenses, disks.licenses, metadata.items.value,
    properties: [<fingerprints>, metadata.items.value], imageSpaceGb, maximumPersistentDisks*,
    archiveSizeBytes, selfLinkWithId, deprecated.replacement, downloadBytes, storageBytesStatus, locationHint,
    creationSizeBytes, sourceSnapshotSchedulePolicy,
    shieldedInstanceConfig, reservationAffinity, displayDevice, scheduling: [automaticRestart, onHostMaintenance],
    networkInterfaces.accessConfigs: [name, type], updatePolicy, instanceLifecyclePolicy, standbyPolicy,
    listManagedInstancesResults, warnings.data]
  # Google's own catalogues. Requests name these by `name`, never by `id`.
  catalogued: [<listed>, id, storageLocations, deprecated: [deprecated, obsolete, deleted]]
  offered: [<catalogued>, creationTimestamp, supportsPz*]

rules:
  - id: noise
    match: { path: /compute/** }
    drop: [<blobs>, items.<blobs>, items.*.instances.<blobs>]

  - id: resources
    level: lean
    match: { path: /compute/** }
    drop: [<resource>, items.<listed>]
    dropNull: items.description

  # Requests take these by name. One, read by its name, keeps its number.
  - id: network-lists
    level: lean
    match:
      path: [/compute/*/projects/**/*etworks, /compute/*/projects/:project/global/firewalls,
        /compute/*/projects/:project/global/routes, /compute/*/projects/:project/aggregated/subnetworks]
    expect: items
    drop: [id, selfLink, items: [<listed>, id, "*": [subnetworks: [<listed>, id, selfLink], warning: [message, data]]]]
    dropNull: items.description

  # Most zones hold nothing, and say so in a warning, whose `code` stays. The key says where each item is.
  - id: aggregated
    level: lean
    match: { path: /compute/*/projects/:project/aggregated/* }
    drop: [id, selfLink, items.*: ["*s": [<listed>, selfLink], warning: [message, data]]]
    dropNull: items.*.*.description

  - id: images
    level: lean
    match: { path: /compute/*/projects/:project/global/images }
    drop: [id, selfLink, items.<catalogued>]

  # When Google added a zone or a machine type is of no use. A region has over a hundred quotas, in its own read.
  - id: catalogues
    level: lean
    match:
      path: [/compute/*/projects/:project/zones, /compute/*/projects/:project/regions,
        /compute/*/projects/:project/*s/:place/*Types, /compute/*/projects/:project/aggregated/*Types]
      shape: { kind: [compute#*Type, compute#zone], selfLink: "https://*" }
    drop: [<offered>, items: [<offered>, quotas, "*": ["*Types": [<offered>, selfLink], warning: [message, data]]]]

  # gcloud prints a list with no wrapper.
  - id: gcloud-list
    level: lean
    match:
      shape: { kind: compute#*, selfLink: "https://*" }
      list: true
    drop: <listed>

  # gcloud looks up fingerprints by itself.
  - id: gcloud
    level: lean
    match:
      shape: { kind: compute#*, selfLink: "https://*" }
    drop: [<resource>, <fingerprints>, items.<listed>]
