# The Kubernetes API, and what kubectl prints with `-o json`.
# https://kubernetes.io/docs/reference/kubernetes-api/
# No hosts: clients pin their cluster's CA. An object declares its type, so it is known wherever it comes from.
version: 1
name: kubernetes
namedBy: { words: [kubectl, oc, k8s], paths: [/api/v1/**, /apis/**] }

# Any field of a spec may be the cause of a fault, and a manifest is written from what was read, listed or not. So a
# field of a spec goes only at its default. `items` is a list's and `object` is a watch event's. A `uid` or a
# `resourceVersion` tells an object in a cluster from a manifest that someone wrote.
shapes:
  bookkeeping: [metadata: [managedFields, selfLink]]
  # The one annotation that goes is kubectl's copy of the object itself.
  copies: [<bookkeeping>, metadata.annotations.kubectl\.kubernetes\.io/last-applied-configuration]
  # The server fills in `serviceAccount` from `serviceAccountName`.
  workload: [<copies>, spec: [serviceAccount, template.spec.serviceAccount,
    jobTemplate.spec.template.spec.serviceAccount]]
  # A list is read for how things are doing. One object keeps all of its status.
  listed-status: [status: [hostIPs, conditions.lastUpdateTime, "*ontainerStatuses": [containerID,
    "*tate.terminated.containerID", volumeMounts, user, allocatedResources]]]
  # `images` is the node's image cache, and most of its size.
  node: [<copies>, status: [images, nodeInfo: [bootID, machineID, systemUUID, kubeProxyVersion]]]
  event: [<copies>, involvedObject.resourceVersion, regarding.resourceVersion]

# As in the API server's defaults.go, for core/v1 and apps/v1.
defaults:
  container: { terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File,
    "*Probe.successThreshold": 1, "*Probe.httpGet.scheme": HTTP }
  pod: ["*ontainers.<container>", { dnsPolicy: ClusterFirst, enableServiceLinks: true,
    preemptionPolicy: PreemptLowerPriority, schedulerName: default-scheduler, securityContext: {},
    terminationGracePeriodSeconds: 30, volumes.configMap.defaultMode: 420, volumes.secret.defaultMode: 420,
    volumes.projected.defaultMode: 420, volumes.downwardAPI.defaultMode: 420 }]
  template: [spec.<pod>, { metadata.creationTimestamp: null }]
  workload: [spec.<pod>, spec.template.<template>, spec.jobTemplate.spec.template.<template>,
    { spec.revisionHistoryLimit: 10, spec.progressDeadlineSeconds: 600, status.conditions.lastProbeTime: null,
      status.*ontainerStatuses.lastState: {} }]
  node: { status.daemonEndpoints: { kubeletEndpoint: { Port: 10250 } } }

rules:
  - id: noise
    match: &object
      declared: true
      shape:
        - { apiVersion: "*", kind: "*", metadata.resourceVersion: "*" }
        - { apiVersion: "*", kind: "*List", items.metadata.uid: "*" }
        - { type: "*", object.apiVersion: "*", object.kind: "*", object.metadata.resourceVersion: "*" }
    drop: [<bookkeeping>, items.<bookkeeping>, object.<bookkeeping>, rows.object.<bookkeeping>]

  - id: workloads
    level: lean
    match:
      declared: true
      shape:
        - kind: [Pod, Deployment, StatefulSet, DaemonSet, ReplicaSet, Job, CronJob]
          apiVersion: &groups [v1, apps/*, batch/*]
          metadata.uid: "*"
        - kind: [PodList, DeploymentList, StatefulSetList, DaemonSetList, ReplicaSetList, JobList, CronJobList]
          apiVersion: *groups
        # What `kubectl get all` lists.
        - kind: List
          items.kind: [Pod, Deployment, StatefulSet, DaemonSet, ReplicaSet, Job, CronJob, ReplicationController,
            Service, HorizontalPodAutoscaler]
          items.apiVersion: [v1, apps/*, batch/*, autoscaling/*]
          items.metadata.uid: "*"
    expect: [spec, items.spec]
    drop: [<workload>, items: [<workload>, <listed-status>]]
    dropDefault: [<workload>, items.<workload>]

  - id: nodes
    level: lean
    match:
      declared: true
      shape:
        - { apiVersion: v1, kind: Node, status.nodeInfo: "*" }
        - { apiVersion: v1, kind: [NodeList, List], items.status.nodeInfo: "*" }
    expect: [status.nodeInfo, items.status.nodeInfo]
    drop: [<node>, items: [<node>, status.conditions.lastHeartbeatTime]]
    dropDefault: [<node>, items.<node>]

  - id: events
    level: lean
    match:
      declared: true
      shape:
        - { apiVersion: &event-groups [v1, events.k8s.io/*], kind: Event, metadata.uid: "*" }
        - { apiVersion: *event-groups, kind: EventList }
        - { apiVersion: v1, kind: List, items.kind: Event }
    expect: [reason, items.reason]
    # In a list, names identify an event and its object.
    drop: [<event>, items: [<event>, metadata: [uid, resourceVersion], involvedObject.uid, regarding.uid]]
    dropEmpty: [items: [eventTime, reportingComponent, reportingInstance, source]]

  - id: definitions
    level: lean
    match:
      declared: true
      shape:
        - { apiVersion: apiextensions.k8s.io/*, kind: CustomResourceDefinitionList, items.spec.names: "*" }
        - { apiVersion: v1, kind: List, items.kind: CustomResourceDefinition, items.metadata.uid: "*" }
    expect: items.spec.names
    drop: items.<copies>
    dropDefault: { items.spec.conversion: { strategy: None } }

  # Every other kind. It comes after the rules above so that they are tried first.
  - &objects
    id: objects
    level: lean
    match: *object
    expect: [metadata, items.metadata, object.metadata]
    drop: [<copies>, items.<copies>, object.<copies>]

  # A client library leaves `kind` out of what it has read into a type.
  - <<: *objects
    id: kindless
    match:
      shape:
        - { metadata.uid: "*", metadata.managedFields.manager: "*" }
        - { items.metadata.uid: "*", items.metadata.managedFields.manager: "*" }
