# Salesforce's REST API. https://developer.salesforce.com/docs/atlas.en-us.api_rest.meta/api_rest/
version: 1
name: salesforce
hosts: ["*.salesforce.com", "*.salesforce.mil", "*.sfcrmproducts.cn"]
openTls: false
links: nextRecordsUrl
namedBy: { words: [sf, sfdx, soql], paths: [/services/data/**] }

shapes:
  # Links to the other resources of an object type, all made from its name.
  type-links: [urls, sobjects.urls, objectDescribe.urls, recordTypeInfos.urls]
  type: [urls, activateable, "*ayoutable", deepCloneable, hasSubtypes, isInterface,
    isSubtype, listviewable, mergeable, mruEnabled, replicateable, triggerable, undeletable, associate*]
  description: [<type>, fields: [byteLength, permissionable, searchPrefilterable, soapType], recordTypeInfos.urls,
    supportedScopes]
  unset: [actionOverrides, namedLayoutInfos, childRelationships.junction*]
  field-flags: [aiPredictionField, cascadeDelete, caseSensitive, deprecatedAndHidden, displayLocationInDecimal,
    formulaTreatNullNumberAsZero, highScaleNumber, htmlFormatted, idLookup, namePointing, queryByDistance,
    restrictedDelete, writeRequiresMasterRead]
  record: [attributes.url, "*PhotoUrl", LastViewedDate, LastReferencedDate, SystemModstamp]

defaults:
  object: { deprecatedAndHidden: false, feedEnabled: false, fields.<field-flags>: false, fields.aggregatable: true,
    fields.groupable: true, fields.digits: 0, childRelationships.deprecatedAndHidden: false,
    childRelationships.restrictedDelete: false }

rules:
  - id: noise
    match: { path: [/services/data/*/sobjects/**, /services/data/*/tooling/sobjects/**] }
    drop: <type-links>

  # Files that users uploaded.
  - id: raw-content
    match: { path: [/services/data/**/sobjects/:type/:id/Body, /services/data/**/sobjects/:type/:id/VersionData] }
    raw: true

  # Every field of a query was asked for, so nulls stay. `attributes.url` ends in the record's id, and is the only
  # handle on it unless `Id` was selected too. Related records lose theirs along with the main ones, since the query
  # could have selected their ids. `sf data query --json` wraps the same document in `result`.
  - id: queries
    level: lean
    match:
      path: [/services/data/*/query*/**, /services/data/*/tooling/query/**, /services/data/*/search,
        /services/data/*/parameterizedSearch, /services/data/*/recent]
      shape:
        - { totalSize: "*", records.attributes.url: /services/data/* }
        - { result.totalSize: "*", result.records.attributes.url: /services/data/* }
    expect: [Id, records.Id, searchRecords.Id, result.records.Id]
    drop: "**.attributes.url"

  # `FIELDS(ALL)` names no field, and gives what the read of a record gives.
  - id: whole-records
    level: lean
    match: { path: /services/data/*/query*/**, query: { q: ["*FIELDS(*", "*fields(*"] } }
    expect: records.Id
    drop: records.<record>
    dropNull: records.**

  - id: searches
    level: lean
    match: { method: POST, path: /services/data/*/parameterizedSearch }
    expect: searchRecords.Id
    drop: "**.attributes.url"

  - id: records
    level: lean
    match:
      path: [/services/data/*/sobjects/:type/**, /services/data/*/tooling/sobjects/:type/**]
      shape: { attributes.url: /services/data/*, SystemModstamp: "*", CreatedById: "*" }
    expect: [Id, objectDescribe]
    drop: [<record>, objectDescribe.<type>, recentItems.attributes.url]
    dropDefault: [objectDescribe.<object>]
    dropNull: "**"

  - id: descriptions
    level: lean
    match:
      path: [/services/data/*/sobjects, /services/data/*/sobjects/:type/describe, /services/data/*/tooling/sobjects,
        /services/data/*/tooling/sobjects/:type/describe]
      shape: [{ fields.soapType: "*" }, { result.fields.soapType: "*" }, { sobjects.urls.sobject: /services/data/* }]
    drop: [<description>, result.<description>, sobjects.<type>]
    dropDefault: [<object>, result.<object>, sobjects.<object>]
    dropEmpty: [<unset>, result.<unset>]
    dropNull: "**"
