# What the AWS CLI prints for its commonest `describe` and `list` commands. https://docs.aws.amazon.com/cli/latest/
# No hosts: requests are signed, and most services answer in XML. Output that `--query` has reshaped has no shape here.
version: 1
name: aws
openTls: false

# An update takes back what `describe` printed, and policies, tags and other services take ids and ARNs. So those stay,
# and a setting goes only at the default that the service's reference gives it.
shapes:
  # An interface's own addresses are also the first of its `PrivateIpAddresses`, whose `PrivateIpAddress` stays.
  interface: [PrivateIpAddresses: [PrivateDnsName, Association: [IpOwnerId, PublicDnsName]], Attachment.AttachTime]
  instance: [AmiLaunchIndex, ClientToken, Hypervisor, UsageOperationUpdateTime, State.Code,
    BlockDeviceMappings.Ebs.AttachTime, NetworkInterfaces.<interface>]

defaults:
  unmanaged: { Operator.Managed: false, Operator.HiddenByDefault: false }
  interface: [<unmanaged>, { Attachment.NetworkCardIndex: 0, InterfaceType: interface }]
  dns-names: { HostnameType: ip-name, EnableResourceNameDnsARecord: false, EnableResourceNameDnsAAAARecord: false }
  machine: { UsageOperation: RunInstances, VirtualizationType: hvm, RootDeviceType: ebs }
  # `MetadataOptions.HttpTokens` has no one default.
  instance: [<unmanaged>, <machine>, NetworkInterfaces.<interface>, PrivateDnsNameOptions.<dns-names>,
    { CapacityReservationSpecification: { CapacityReservationPreference: open },
      HibernationOptions: { Configured: false }, EnclaveOptions: { Enabled: false },
      MaintenanceOptions.AutoRecovery: default, MaintenanceOptions.RebootMigration: default,
      NetworkPerformanceOptions: { BandwidthWeighting: default }, MetadataOptions.State: applied,
      MetadataOptions.HttpProtocolIpv6: disabled, MetadataOptions.InstanceMetadataTags: disabled,
      BlockDeviceMappings.Ebs.Status: attached }]
  database: { DbInstancePort: 0, CopyTagsToSnapshot: false, CustomerOwnedIpEnabled: false,
    ActivityStreamStatus: stopped, BackupTarget: region, SnapshotTarget: region, DedicatedLogVolume: false,
    IsStorageConfigUpgradeAvailable: false, CrossAccountClone: false, PerformanceInsightsRetentionPeriod: 7,
    DatabaseInsightsMode: standard, DBSubnetGroup.SubnetGroupStatus: Complete,
    DBSubnetGroup.Subnets.SubnetStatus: Active, DBSubnetGroup.Subnets.SubnetOutpost: {} }
  function: { Description: "", SnapStart: { ApplyOn: None, OptimizationStatus: "Off" }, EphemeralStorage: { Size: 512 },
    TracingConfig: { Mode: PassThrough } }
  distribution: { SmoothStreaming: false, GrpcConfig: { Enabled: false }, OriginShield: { Enabled: false },
    OriginReadTimeout: 30, OriginKeepaliveTimeout: 5, ConnectionAttempts: 3, ConnectionTimeout: 10 }

rules:
  - id: ec2
    level: lean
    match:
      shape:
        - { Reservations.Instances.InstanceId: i-* }
        - { NetworkInterfaces.NetworkInterfaceId: eni-*, NetworkInterfaces.AvailabilityZone: "*" }
        - { Images.ImageId: ami-* }
        - { Subnets.SubnetId: subnet-*, Subnets.AvailableIpAddressCount: "*" }
        - { SecurityGroups.GroupId: sg-*, SecurityGroups.IpPermissions: "*" }
        - { Volumes.VolumeId: vol-* }
        - { RouteTables.RouteTableId: rtb-* }
        - { Vpcs.VpcId: vpc-*, Vpcs.DhcpOptionsId: "*" }
        - { InstanceTypes.VCpuInfo: "*", InstanceTypes.MemoryInfo: "*" }
    drop:
      - Reservations.Instances: <instance>
        NetworkInterfaces: <interface>
        Images: [ImageLocation, Hypervisor]
        Volumes: Attachments.VolumeId
        RouteTables: Associations.RouteTableId
        InstanceTypes: [SupportedRootDeviceTypes, SupportedVirtualizationTypes, NitroTpmInfo]
    dropDefault: [Reservations.Instances.<instance>, NetworkInterfaces.<interface>, Volumes.<unmanaged>,
      Images.<machine>, Subnets.PrivateDnsNameOptionsOnLaunch.<dns-names>,
      { Images.ImageType: machine, Subnets.MapCustomerOwnedIpOnLaunch: false }]
    dropEmpty: [Reservations: [Groups, Instances: [ProductCodes, Operator, MaintenanceOptions, PrivateDnsNameOptions,
      NetworkInterfaces: [Ipv6Addresses, Operator]]], NetworkInterfaces: [Ipv6Addresses, Operator], Volumes.Operator,
      RouteTables.PropagatingVgws, Subnets: [Ipv6CidrBlockAssociationSet, PrivateDnsNameOptionsOnLaunch],
      SecurityGroups.IpPermissions*: [Ipv6Ranges, PrefixListIds, UserIdGroupPairs]]

  - id: databases
    level: lean
    match:
      shape:
        - { DBInstances.DBInstanceIdentifier: "*", DBInstances.DBInstanceStatus: "*" }
        - { DBClusters.DBClusterIdentifier: "*", DBClusters.Status: "*" }
        - { DBEngineVersions.DBParameterGroupFamily: "*" }
        - { CacheClusters.CacheClusterId: "*", CacheClusters.CacheClusterStatus: "*" }
        - { DBSnapshots.DBSnapshotArn: "arn:*" }
        - { DBClusterSnapshots.DBClusterSnapshotArn: "arn:*" }
        - { Clusters.ClusterIdentifier: "*", Clusters.NodeType: "*" }
    drop: [DBEngineVersions.ValidUpgradeTarget.Description, CacheClusters.ClientDownloadLandingPage,
      Clusters.AquaConfiguration]
    dropDefault: DB*.<database>
    dropEmpty: [DB*: [DBSecurityGroups, DomainMemberships, AssociatedRoles, ProcessorFeatures],
      Clusters: [ClusterSecurityGroups, DeferredMaintenanceWindows],
      CacheClusters: [CacheSecurityGroups, LogDeliveryConfigurations, CacheParameterGroup.CacheNodeIdsToReboot]]

  # `Code.Location` is the only way to the function's code, and an update takes `RevisionId` and `CodeSha256`.
  - id: lambda
    level: lean
    match:
      shape:
        - { Functions.FunctionArn: "arn:*" }
        - { Versions.FunctionArn: "arn:*" }
        - { Configuration.FunctionArn: "arn:*" }
    dropDefault: [Functions.<function>, Versions.<function>, Configuration.<function>]

  # A service's events say why a deployment fails, so they stay. `requiresAttributes` and `compatibilities` are
  # worked out from a task definition, and refused in a new one.
  - id: containers
    level: lean
    match:
      shape:
        - { services.serviceArn: "arn:*:ecs:*" }
        - { tasks.taskArn: "arn:*:ecs:*" }
        - { taskDefinition.taskDefinitionArn: "arn:*" }
        - { cluster.arn: "arn:*:eks:*" }
    drop: [services.events.id, taskDefinition: [requiresAttributes, compatibilities],
      tasks: [version, connectivityAt, containers.taskArn]]
    dropEmpty: taskDefinition.containerDefinitions.*

  # `StateReasonData` is `StateReason` again, as JSON in a string.
  - id: cloudwatch
    level: lean
    match:
      shape:
        - { MetricAlarms.AlarmArn: "arn:*" }
        - { logGroups.arn: "arn:*" }
        - { logStreams.arn: "arn:*" }
        - { events.ingestionTime: "*", events.message: "*" }
    drop: ["*Alarms": StateReasonData, logStreams: [uploadSequenceToken, lastIngestionTime],
      events: [ingestionTime, eventId]]

  # `ResourceProperties` stays: it holds the value that a failed step was refused for.
  - id: stack-events
    level: lean
    match:
      shape: { StackEvents.StackId: "arn:*" }
    drop: StackEvents.EventId

  - id: auto-scaling
    level: lean
    match:
      shape:
        - { AutoScalingGroups.AutoScalingGroupARN: "arn:*" }
        - { LaunchConfigurations.LaunchConfigurationARN: "arn:*" }
    dropNull: LaunchConfigurations.*
    dropDefault: { AutoScalingGroups.EnabledMetrics.Granularity: 1Minute }
    dropEmpty: [AutoScalingGroups: [LoadBalancerNames, TrafficSources, SuspendedProcesses]]

  # An update needs each list's `Quantity`. A certificate is given twice, the second time under its old names.
  - id: cloudfront
    level: lean
    match:
      shape: { DistributionList.Items.ARN: "arn:*" }
    drop: [DistributionList.Items.ViewerCertificate: [Certificate, CertificateSource]]
    dropDefault: DistributionList.Items.**.<distribution>

  - id: s3-objects
    level: lean
    match:
      shape: { Contents.Key: "*", Contents.ETag: "*", Contents.StorageClass: "*" }
    drop: [Contents: [ChecksumAlgorithm, ChecksumType]]

  # These `ProductFields` say the finding's own fields again, and `WorkflowState` is the old form of `Workflow`.
  - id: findings
    level: lean
    match:
      shape: { Findings.ProductArn: "arn:*:securityhub:*" }
    drop: [Findings: [WorkflowState, Vulnerabilities.ReferenceUrls,
      ProductFields: [aws/securityhub/FindingId, aws/securityhub/ProductName, aws/securityhub/CompanyName]]]
    dropDefault: { Findings.Resources.Partition: aws }

  # Policies and logs name a role by its `RoleId`.
  - id: iam
    level: lean
    match:
      shape:
        - { Roles.Arn: "arn:*:iam:*" }
        - { Policies.Arn: "arn:*:iam:*" }
        - { InstanceProfiles.Arn: "arn:*:iam:*" }
        - { RoleDetailList.Arn: "arn:*:iam:*" }
    dropDefault: { "*.Path": /, "*.Description": "" }
    narrow:
      InstanceProfiles.Roles: [RoleName, RoleId, Arn]
      RoleDetailList.InstanceProfileList: [InstanceProfileName, InstanceProfileId, Arn]

  # `CanonicalHostedZoneName` is `DNSName` again. The zone's id stays, since an alias record needs it.
  - id: load-balancers
    level: lean
    match:
      shape:
        - { LoadBalancerDescriptions.DNSName: "*" }
        - { LoadBalancers.LoadBalancerArn: "arn:*" }
    drop: LoadBalancerDescriptions.CanonicalHostedZoneName
    dropEmpty: [LoadBalancers.AvailabilityZones.LoadBalancerAddresses,
      LoadBalancerDescriptions: [Policies, Policies.*, BackendServerDescriptions, ListenerDescriptions.PolicyNames]]

  - id: named-resources
    level: lean
    match:
      shape:
        - { Aliases.AliasArn: "arn:*:kms:*" }
        - { FileSystems.FileSystemArn: "arn:*:elasticfilesystem:*" }
    drop: [Aliases.CreationDate, FileSystems: [CreationToken, SizeInBytes.Timestamp]]
