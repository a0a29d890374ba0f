# HubSpot's CRM and marketing APIs. https://developers.hubspot.com/docs/api-reference/overview
version: 1
name: hubspot
hosts: [api.hubapi.com, api-eu1.hubapi.com, api.hubspot.com, api-eu1.hubspot.com]
openTls: false
links: paging.*.link
fieldParams: [property, propertiesWithHistory]

shapes:
  # These are `id`, `createdAt` and `updatedAt` again. `createdate` stays, since users can set it to another day.
  record: [properties: [hs_object_id, hs_createdate, hs_lastmodifieddate, lastmodifieddate]]
  # In the older APIs every property comes with its history, and with where its value came from.
  history: [properties.*: [versions, timestamp, source, sourceId, updatedByUserId, persistenceTimestamp,
    sensitivityLevel, isEncrypted, useTimestampAsPersistenceTimestamp]]
  legacy-record: [portalId, portal-id, profile-token, identity-profiles: [vid, "*-timestamp", identities.timestamp],
    form-submissions: [conversion-id, portal-id], list-memberships: [internal-list-id, vid, timestamp],
    properties: [hs_analytics_num_*, hs_analytics_average_*, hs_analytics_*_timestamp, hs_social_*, hs_all_*,
    hs_user_ids_of_*, photo, twitterprofilephoto]]
  legacy-lists: [stateChanges, mergeAudits, merge-audits, merged-vids, imports, additionalDomains,
    form-submissions.meta-data, properties.*]
  # Who last edited a property's definition, and whether HubSpot lets it be edited.
  property: [createdAt, updatedAt, createdUserId, updatedUserId, isCustomizedDefault, mutableDefinitionNotDeletable,
    optionsAreMutable, readOnlyDefinition, modificationMetadata: [archivable, readOnlyDefinition]]
  # An update replaces a whole form, so only the script that embeds it goes.
  form: [portalId, embeddedCode]
  # A post's text again, and the key of a private preview.
  page: [rss_body, rss_summary, rssBody, rssSummary, preview_key, previewKey, blog_author.gravatar_url, portal_id]
  unset-page: [css, "*tylesheets", styleSettings, themeSettingsValues, widget*, flexAreas, flex_areas, layoutSections]

defaults:
  option: { displayOrder: -1, doubleData: 0, readOnly: false }
  definition: [options.<option>, { displayOrder: -1, displayMode: current_value, favorited: false, favoritedOrder: -1,
    showCurrencySymbol: false, searchable*: false, modificationMetadata.readOnlyOptions: false }]
  field-group: [fields.options.<option>, { isSmartGroup: false, isPageBreak: false, fields.displayOrder: -1,
    fields.isSmartField: false, fields.labelHidden: false }]

rules:
  - id: noise
    drop: [profile-token, "*.profile-token"]

  - id: resources
    level: lean
    drop:
      - remoteList
      - signed_access_token
      - results.stages: [createdAt, updatedAt]
        lists: [portalId, internalListId, metaData.last*ChangeAt]
        # `bodyPreviewHtml` is the `bodyPreview` beside it, as a page.
        engagement: &engagement [portalId, uid, allAccessibleTeamIds, bodyPreviewHtml]
        results.engagement: *engagement
    dropDefault: { results.stages.writePermissions: CRM_PERMISSIONS_ENFORCEMENT, lists.deleteable: true }
    # Deeper down, a blank may be data: a cell of a table, or the value that a workflow sets.
    dropNull: ["*", results.*, "**.engagement.*"]
    except: paging

  # A null property stays: it was asked for, or is one of the few that HubSpot sends unasked.
  - id: records
    level: lean
    match:
      path: [/crm/v3/objects/**, /crm/objects/**]
      shape: [{ properties.hs_object_id: "*", updatedAt: "*" },
        { results.properties.hs_object_id: "*", results.updatedAt: "*" }]
    drop: &record [<record>, results.<record>]

  - id: searches
    level: lean
    match:
      method: POST
      path: [/crm/v3/objects/:type/search, /crm/v3/objects/:type/batch/read, /crm/objects/:version/:type/search,
        /crm/objects/:version/:type/batch/read]
    drop: *record

  - id: legacy-records
    level: lean
    match:
      path: &legacy [/contacts/v1/contact/**, /contacts/v1/search/**, /contacts/v1/lists/*/contacts/*,
        /companies/v2/companies/**, /deals/v1/deal/**, /crm-objects/v1/objects/**]
    # A profile's link holds a long token, and is left to the read of one contact.
    drop: &legacy-record [<legacy-record>, "*.<legacy-record>", contacts.profile-url]
    dropAlways: [<history>, "*.<history>"]
    dropNull: "**"
    dropEmpty: [<legacy-lists>, "*.<legacy-lists>"]

  # The three ways in which a request asks for the history.
  - id: history-mode
    level: lean
    match: { path: *legacy, query: { propertyMode: value_and_history } }
    drop: *legacy-record

  - id: history-of-properties
    level: lean
    match: { path: *legacy, query: { propertiesWithHistory: "*" } }
    drop: *legacy-record

  - id: history-versions
    level: lean
    match: { path: *legacy, query: { includePropertyVersions: true } }
    drop: *legacy-record

  - id: properties
    level: lean
    match:
      path: [/crm/v3/properties/:type, /crm/properties/:version/:type, /properties/*/:type/properties,
        /properties/*/:type/groups, /*/v1/properties, /*/v2/properties, /*/v1/groups, /*/v2/groups,
        /crm/v3/schemas/**, /crm-object-schemas/v3/schemas/**]
      shape: { results.fieldType: "*", results.modificationMetadata: "*" }
    drop: [<property>, results.<property>, properties.<property>, results.properties.<property>]
    dropDefault: [<definition>, results.<definition>, properties.<definition>, results.properties.<definition>]
    dropNull: "**"
    except: paging

  - id: forms
    level: lean
    match: { path: [/marketing/v3/forms/**, /forms/v2/forms/**] }
    drop: [<form>, results.<form>]
    dropDefault: ["**.formFieldGroups.<field-group>"]
    dropNull: "**"
    dropEmpty: ["**.fields": [options, selectedOptions, dependentFieldFilters, metaData]]
    except: paging

  - id: page
    level: lean
    match: { path: [/cms/v3/blogs/posts/:id, /cms/v3/pages/:kind/:id, /content/api/v2/blog-posts/:id,
      /content/api/v2/pages/:id, /marketing/v3/emails/:id] }
    drop: <page>
    # Inside a module, a blank overrides the template's own text.
    dropNull: "*"
    dropEmpty: <unset-page>
    narrow: { parent_blog: &blog [id, name, absolute_url] }

  - id: pages
    level: lean
    match: { path: [/cms/v3/blogs/posts, /cms/v3/pages/:kind, /content/api/v2/blog-posts, /content/api/v2/pages,
      /marketing/v3/emails] }
    drop: [results.<page>, objects.<page>]
    dropNull: [results.*, objects.*]
    dropEmpty: [results.<unset-page>, objects.<unset-page>]
    narrow: { objects.parent_blog: *blog }
