# Azure Resource Manager, and what `az` prints. https://learn.microsoft.com/rest/api/azure/
version: 1
name: azure-resource-manager
hosts: [management.azure.com, "*.management.azure.com", management.usgovcloudapi.net, management.chinacloudapi.cn]
openTls: false
links: nextLink

# The API wraps a list in `value` and a resource's fields in `properties`. `az` does neither, so these paths start at
# any depth.
shapes:
  # Users choose these keys.
  user-content: ["**": [tags.*, parameters.*, outputs.*, template.*, definition.*, policyRule.*, metadata.*, settings.*,
    appSettings.*]]
  # A child's id is its parent's id and its own name. Subnets keep theirs, as other resources are created in them.
  child: [id, type, resourceGroup]
  network: [resourceGuid, securityRules.<child>, defaultSecurityRules: [<child>, description, properties.description],
    ipConfigurations.type, internalDomainNameSuffix]
  unused: ["*PortRanges", "*AddressPrefixes", ipTags, hostedWorkloads, tapConfigurations, appliedDnsServers, secrets]
  compute: [publicKeys.keyData, linuxProfile.ssh, uniqueId, diskSizeBytes, vmAgent.extensionHandlers]
  storage: [encryption.services.*: [lastEnabledTime, keyType], secondaryEndpoints]
  # Every address that the app could ever move to, and the machinery that hosts it.
  web: [possible*IpAddresses, customDomainVerificationId, webSpace, homeStamp, mdmId, ftpUsername, ftpsHostName,
    repositorySiteName, eligibleLogCategories, siteProperties, storageRecoveryDefaultState, selfLink,
    hostNameSslStates: [ipBasedSslState, hostType], isXenon, hyperV, adminEnabled, scmSiteAlsoStopped,
    contentAvailabilityState, runtimeAvailabilityState]
  # An AI account lists the rate limit of every route.
  cognitive: [callRateLimit, internalId]
  bookkeeping: [systemData: ["*ByType"]]
  # A load balancer's rules name their front end, pool and probe, and each of those names the rules again.
  backward-references: [frontend*.properties: ["*Rules", httpListeners], backend*.properties.*Rules,
    probes.properties.*Rules, httpListeners.properties.*Rules]
  # What a list leaves to the read of one resource, by kind of resource.
  listed-machine: [vmId, osProfile: [linuxConfiguration, windowsConfiguration, allowExtensionOperations,
    requireGuestProvisionSignal], diagnosticsProfile, storageProfile: ["*Disk*": [createOption, caching, vhd,
    writeAcceleratorEnabled, toBeDetached, managedDisk.id]]]
  listed-disk: [creationData: ["*mageReference", sourceUniqueId], supportedCapabilities]
  listed-account: [keyCreationTime, encryption.services, primaryEndpoints: [dfs, web, queue, table, file]]
  listed-site: [enabledHostNames, hostNameSslStates, outboundIpAddresses, containerSize, dailyMemoryTimeQuota,
    redundancyMode, keyVaultReferenceIdentity]
  listed-database: [currentSku, catalogCollation, defaultSecondaryLocation, databaseId, keysMetadata, failoverPolicies]
  listed-cluster: [identityProfile, autoScalerProfile, azurePortalFQDN, linuxProfile, addonProfiles.*.identity,
    networkProfile.loadBalancerProfile]
  # A subnet names every address in it.
  listed-network: [subnets.properties: [ipConfigurations, ipConfigurationProfiles]]
  listed: [systemData, properties: [<listed-machine>, <listed-disk>, <listed-account>, <listed-site>, <listed-database>,
    <listed-cluster>, <listed-network>, createdBy, updatedBy, updatedOn]]
  # `az` adds `resourceGroup` to every object that has an id, and so to every reference.
  # `az network nsg rule list --include-default` has the default rules.
  printed: ["*.**.resourceGroup", defaultSecurityRules, additionalProperties, "frontend*": ["*Rules", type],
    "backend*": ["*Rules", type], probes: ["*Rules", type]]
  # `claims` is the caller's token, and `caller` says who that is. `id` is `resourceId` and `eventDataId` again.
  event: [claims, id, "*.localizedValue", channels, submissionTimestamp, tenantId, httpRequest.clientRequestId]
  everywhere: ["**": [<network>, <compute>, <storage>, <web>, <cognitive>, <bookkeeping>], "*.**.etag"]

rules:
  # The etag of a single resource stays, for `If-Match`. Its children all repeat it.
  - id: noise
    drop: properties.*.etag
    except: <user-content>

  # `az … list` leaves the details to `az … show`.
  - id: command-line-list
    level: lean
    match:
      shape: { id: /subscriptions/*, resourceGroup: "*" }
      list: true
    drop: [<everywhere>, <printed>, <listed>, <listed-machine>, <listed-disk>, <listed-account>, <listed-site>,
      <listed-database>, <listed-cluster>]
    dropNull: "**"
    dropEmpty: "**.<unused>"
    except: <user-content>

  - id: command-line
    level: lean
    match:
      shape: { id: /subscriptions/*, resourceGroup: "*" }
    drop: [<everywhere>, <printed>]
    dropNull: "**"
    dropEmpty: "**.<unused>"
    except: <user-content>

  - id: resources
    level: lean
    match:
      path: /**
      shape:
        - { id: /subscriptions/*, type: [Microsoft.*, microsoft.*] }
        - { value.id: /subscriptions/*, value.type: [Microsoft.*, microsoft.*] }
    drop: [<everywhere>, value.<listed>, properties.<backward-references>]
    dropNull: "**"
    dropEmpty: "**.<unused>"
    except: [<user-content>, nextLink]

  # Azure gives every group the same six default rules. One group, read by its name, keeps them.
  - id: security-groups
    level: lean
    match: { path: /**/providers/*.*etwork/networkSecurityGroups }
    drop: [<everywhere>, value.properties: [defaultSecurityRules, flowLogs]]
    dropEmpty: "**.<unused>"
    except: <user-content>

  # Each of these children has a name. Where one is referred to by its id alone, it lies deeper, and the id stays.
  - id: network-lists
    level: lean
    match:
      path: [/**/providers/*.*etwork/networkInterfaces, /**/providers/*.*etwork/loadBalancers,
        /**/providers/*.*etwork/applicationGateways, /**/providers/*.*etwork/routeTables]
    drop: [<everywhere>, value.properties: [ipConfigurations.<child>, frontend*.<child>, backend*.<child>,
      "*Rules.<child>", probes.<child>, httpListeners.<child>, routes.<child>, <backward-references>]]
    dropEmpty: "**.<unused>"
    except: <user-content>

  # `endpoints` is the account's `endpoint` under sixty names.
  - id: ai-accounts
    level: lean
    match: { path: /**/providers/Microsoft.CognitiveServices/accounts }
    drop: [<everywhere>, value: [systemData, properties: [endpoints, capabilities]]]
    except: <user-content>

  # Each resource type lists its regions and every API version it had. One provider, read by its name, keeps them.
  - id: providers
    level: lean
    match: { path: [/providers, /subscriptions/:id/providers] }
    drop: [value: [authorization*, resourceTypes: [apiVersions, apiProfiles, locations, "*Mappings"]]]

  # `authorizations` are the provider's own service principals, and `apiProfiles` matter only to Azure Stack.
  - id: provider
    level: lean
    match:
      path: [/providers/:namespace, /subscriptions/:id/providers/:namespace]
      shape: { namespace: "*", registrationState: "*", resourceTypes.resourceType: "*" }
    drop: [authorization*, resourceTypes.apiProfiles]
    dropNull: "**"

  # A deployment names every resource that it touched, twice. Its `error` stays.
  - id: deployments
    level: lean
    match: { path: /**/providers/Microsoft.Resources/deployments }
    drop: [value.properties: [dependencies, providers, outputResources, validatedResources, templateHash]]
    dropNull: value.properties.*

  # One deployment keeps the ids of what it made. An operation's `id` is the deployment's and its own `operationId`.
  - id: deployment
    level: lean
    match:
      path: [/**/providers/Microsoft.Resources/deployments/:name, /**/deployments/:name/operations]
      shape: { id: "*/Microsoft.Resources/deployments/*", properties.mode: "*", properties.correlationId: "*" }
    expect: [properties.mode, value.operationId]
    drop: [properties: [dependencies, providers, templateHash], value: [id, properties.trackingId]]
    dropNull: ["*", properties.*]

  # A subscription can choose from thousands of built-in policies. One, read by its name, keeps its rule.
  - id: policies
    level: lean
    match: { path: /**/providers/Microsoft.Authorization/policy*Definitions }
    drop: [value: [systemData, properties: [policyRule, parameters, policyDefinitions, policyDefinitionGroups]]]

  - id: activity-log
    level: lean
    match:
      path: /**/eventtypes/management/values
      shape: { eventDataId: "*", eventTimestamp: "*", operationName.value: "*" }
    drop: [<event>, value.<event>]
    dropNull: "**"
    except: nextLink

  # The query chose the columns, so only what lies inside `properties` is cut.
  - id: resource-graph
    level: lean
    match: { method: POST, path: /providers/Microsoft.ResourceGraph/resources }
    drop: data.properties.*.etag
    dropNull: data.properties.**
