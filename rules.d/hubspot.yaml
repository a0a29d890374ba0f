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
  # How HubSpot's own screens show a property, and who last edited its definition.
  property: [createdAt, updatedAt, createdUserId, updatedUserId, displayOrder, displayMode, "*DisplayHint", favorited*,
    showCurrencySymbol, searchable*, isCustomizedDefault, mutableDefinitionNotDeletable, optionsAreMutable,
    readOnlyDefinition, modificationMetadata: [archivable, readOnlyDefinition, readOnlyOptions],
    options: [displayOrder, doubleData, readOnly]]
  # How a form looks, and the script that embeds it.
  form: [portalId, cssClass, style, themeName, embeddedCode, displayOptions: [style, theme, cssClass, renderRawHtml],
    "*ieldGroups": [default, isSmartGroup, isPageBreak, groupType, richTextType, fields: [displayOrder, isSmartField,
    labelHidden, unselectedLabel, metaData, options: [displayOrder, doubleData, readOnly]]]]
  # The `rss` fields are a post's text again. The rest is the theme, and the key of a private preview.
  page: [rss_*, rssBody, rssSummary, css, css_text, cssText, "*tylesheets", head_html, headHtml, footer_html,
    footerHtml, styleSettings, themeSettingsValues, preview_key, previewKey, blog_author.gravatar_url, parent_blog,
    portal_id]
  # A list leaves the modules of a page or an e-mail, and the text in them, to the read of one.
  listed-page: [<page>, widget*, flexAreas, flex_areas, layoutSections, content: [widget*, flexAreas, styleSettings],
    webversion.slug]

rules:
  - id: noise
    drop: [profile-token, "*.profile-token"]

  - id: resources
    level: lean
    drop:
      - remoteList
      - signed_access_token
      - results.stages: [createdAt, updatedAt, writePermissions]
        lists: [portalId, internalListId, deleteable, metaData.last*ChangeAt]
        # `bodyPreviewHtml` is the `bodyPreview` beside it, as a page.
        engagement: &engagement [portalId, uid, allAccessibleTeamIds, bodyPreviewHtml]
        results.engagement: *engagement
    dropNull: "**"
    # A table's rows have columns that its owner chose.
    except: [paging, values, results.values]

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
    dropNull: "**"
    except: paging

  - id: forms
    level: lean
    match: { path: [/marketing/v3/forms/**, /forms/v2/forms/**] }
    drop: [<form>, results.<form>]
    dropNull: "**"
    dropEmpty: ["**.fields": [options, selectedOptions, dependentField*]]
    except: paging

  - id: page
    level: lean
    match: { path: [/cms/v3/blogs/posts/:id, /cms/v3/pages/:kind/:id, /content/api/v2/blog-posts/:id,
      /content/api/v2/pages/:id, /marketing/v3/emails/:id] }
    drop: [<page>, content.styleSettings]
    dropNull: "**"

  - id: pages
    level: lean
    match: { path: [/cms/v3/blogs/posts, /cms/v3/pages/:kind, /content/api/v2/blog-posts, /content/api/v2/pages,
      /marketing/v3/emails] }
    drop: [results.<listed-page>, objects.<listed-page>]
    dropNull: "**"
    except: paging
