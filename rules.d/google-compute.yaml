# Compute Engine, and what `gcloud compute` prints as JSON. https://cloud.google.com/compute/docs/reference/rest/v1
version: 1
name: google-compute
hosts: [compute.googleapis.com, compute.mtls.googleapis.com, "compute.*.rep.googleapis.com", www.googleapis.com]
openTls: false
namedBy: { words: [gcloud, gcp] }

# A change must quote a `fingerprint`, and sends `metadata` back whole, so both stay, in a list too. So does a warning.
shapes:
  # The keys that Secure Boot trusts, in base64.
  blobs: [shieldedInstanceInitialState, disks.shieldedInstanceInitialState]
  # The server owns all of these. `licenseCodes` are the numbers of `licenses`.
  resource: [<blobs>, licenseCodes, satisfiesPz*, disks: [kind, index], networkInterfaces: [kind, accessConfigs.kind],
    metadata.kind]
  listed: [<resource>, kind, selfLinkWithId, archiveSizeBytes, downloadBytes, creationSizeBytes]
  # Google's own catalogues. Requests name these by `name`, never by `id`.
  offered: [<listed>, id, creationTimestamp, supportsPz*, imageSpaceGb]

# As in the API's discovery document.
defaults:
  instance: { startRestricted: false, keyRevocationActionType: NONE, scheduling.automaticRestart: true,
    scheduling.onHostMaintenance: MIGRATE, shieldedInstanceIntegrityPolicy: { updateAutoLearnPolicy: true },
    shieldedInstanceConfig: { enableSecureBoot: false, enableVtpm: true, enableIntegrityMonitoring: true },
    reservationAffinity: { consumeReservationType: ANY_RESERVATION }, displayDevice: { enableDisplay: false },
    networkInterfaces.accessConfigs.type: ONE_TO_ONE_NAT }
  storage: { sourceType: RAW, rawDisk: { source: "", containerType: TAR }, enableConfidentialCompute: false,
    physicalBlockSizeBytes: "4096", storageBytesStatus: UP_TO_DATE }
  group: { listManagedInstancesResults: PAGELESS, standbyPolicy.mode: MANUAL, standbyPolicy.initialDelaySec: 0,
    instanceLifecyclePolicy.forceUpdateOnRepair: "NO", instanceLifecyclePolicy.defaultActionOnFailure: REPAIR }
  resource: [<instance>, <storage>, <group>, { description: "" }]

rules:
  - id: noise
    match: { path: /compute/** }
    drop: [<blobs>, items.<blobs>, items.*.instances.<blobs>]

  - &resources
    id: resources
    level: lean
    match: { path: /compute/** }
    drop: [<resource>, items.<listed>]
    dropDefault: [<resource>, items.<resource>]

  # A list's own `id` and `selfLink` say what was asked for.
  - <<: *resources
    id: network-lists
    match:
      path: [/compute/*/projects/**/*etworks, /compute/*/projects/:project/global/firewalls,
        /compute/*/projects/:project/global/routes]
    expect: items
    drop: [id, selfLink, items: [<listed>, "*.subnetworks.<listed>"]]

  # The key above each list says where its items are.
  - id: aggregated
    level: lean
    match: { path: /compute/*/projects/:project/aggregated/* }
    drop: [id, selfLink, items.*.*s.<listed>]
    dropDefault: items.*.*s.<resource>

  - <<: *resources
    id: images
    match: { path: /compute/*/projects/:project/global/images }
    drop: [id, selfLink, items.<listed>]

  # When Google added a zone or a machine type is of no use.
  - id: catalogues
    level: lean
    match:
      path: [/compute/*/projects/:project/zones, /compute/*/projects/:project/regions,
        /compute/*/projects/:project/*s/:place/*Types, /compute/*/projects/:project/aggregated/*Types]
      declared: true
      shape: { kind: [compute#*Type, compute#zone], selfLink: "https://*" }
    drop: [<offered>, items: [<offered>, "*.*Types": [<offered>, selfLink]]]

  # gcloud prints a list with no wrapper.
  - <<: *resources
    id: gcloud-list
    match:
      declared: true
      shape: { kind: compute#*, selfLink: "https://*" }
      list: true
    drop: <listed>

  - <<: *resources
    id: gcloud
    match:
      declared: true
      shape: { kind: compute#*, selfLink: "https://*" }
