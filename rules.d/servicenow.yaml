# ServiceNow's Table API. https://www.servicenow.com/docs/r/api-reference/rest-apis/c_TableAPI.html
version: 1
name: servicenow
hosts: ["*.service-now.com", "*.servicenowservices.com"]
openTls: false
fieldParams: sysparm_fields
namedBy: { words: [service_now, snow], paths: [/api/now/**] }

shapes:
  # `task_effective_number` is `number` again, `comments_and_work_notes` joins two fields that stay, and the `_stc`
  # fields are the durations beside them in seconds.
  bookkeeping: [sys_domain.link, sys_domain_path, sys_class_path, sys_mod_count, sys_update_name, sys_package,
    task_effective_number, comments_and_work_notes, calendar_stc, business_stc, manager_hp1, federated_id, photo,
    avatar, user_password]
  # `incident_state` and `problem_state` are `state` again, and the durations follow from the dates.
  listed: [<bookkeeping>, incident_state, problem_state, business_duration, calendar_duration, hashed_user_id,
    instrumentation_metadata]
  # Switches of tasks, users, configuration items, articles and catalogue items.
  switches: [knowledge, internal_integration_user, web_service_access_only, enable_multifactor_authn, attested,
    skip_sync, unverified, can_print, monitor, cd_rom, disable_commenting, disable_suggesting, no_cart*, no_order*,
    no_quantity*, no_wishlist*, no_attachment*, no_delivery_time*, no_search, no_proceed_checkout, no_save_as_draft,
    hide_sp, mobile_hide_price, show_variable_help_on_load, make_item_non_conversational,
    turn_off_nowassist_conversation]
  counters: [reassignment_count, reopen_count, child_incidents, fault_count]

# The Table API writes every value as a string, and a choice as its label if the request asks for display values.
defaults:
  common: { <switches>: "false", <counters>: "0", view_as_allowed: "true", visible_bundle: "true",
    visible_guide: "true", use_sc_layout: "true" }
  stored: [<common>, { sys_domain.value: global, upon_approval: proceed, upon_reject: cancel, notify: "1" }]
  displayed: [<common>, { upon_approval: Proceed to Next Task, upon_reject: Cancel all future Tasks,
    notify: Do Not Notify, activity_due: UNKNOWN, sys_domain.display_value: global }]
  domain: { result.sys_domain: { display_value: global, value: global } }

rules:
  # A reference is `{link, value}`, and the link ends in the value. With `sysparm_display_value=true` there is no
  # value, so the link is the only handle on the other record, and stays.
  - id: noise
    match: { path: &tables [/api/now/table/**, /api/now/*/table/**] }
    expect: result.*.value
    dropLinks: result.*.link

  - id: raw-content
    match: { path: [/api/now/attachment/:id/file, /api/now/*/attachment/:id/file] }
    raw: true

  # The shape finds instances that have a domain of their own.
  - id: records
    level: lean
    match:
      path: *tables
      shape: &record { result.sys_id: "*", result.sys_mod_count: "*", result.sys_created_on: "*" }
    drop: result.<bookkeeping>
    <<: &references
      expect: result.*.value
      dropAlways: result.*.link
      dropDefault: [result.<stored>, <domain>]
      dropEmpty: [result.*, result.*.*]

  - id: displayed-records
    level: lean
    match: { path: *tables, shape: *record }
    drop: result.<bookkeeping>
    <<: &labels
      dropDefault: [result.<displayed>]
      dropEmpty: result.*

  - id: lists
    level: lean
    match: { path: &lists [/api/now/table/:table, /api/now/v*/table/:table] }
    drop: result.<listed>
    <<: *references

  - id: displayed-lists
    level: lean
    match: { path: *lists }
    drop: result.<listed>
    <<: *labels

  # People know a record by its number, and a search for one is the read of that record.
  - id: by-number
    level: lean
    match: &by-number { path: *lists, query: { sysparm_query: "number=*" } }
    drop: result.<bookkeeping>
    <<: *references

  - id: displayed-by-number
    level: lean
    match: *by-number
    drop: result.<bookkeeping>
    <<: *labels

  # Change management, the catalogue and the CMDB.
  - id: resources
    level: lean
    match: { path: [/api/sn_*/**, /api/now/cmdb/**, /api/now/attachment/**] }
    drop: [result: [<bookkeeping>, attributes.<bookkeeping>, "*.display_value_internal"]]
    dropDefault: [<domain>]
    dropNull: "**"

  # Every field of a change is `{display_value, value}`, even an empty one.
  - id: changes
    level: lean
    match: { path: /api/sn_chg_rest/** }
    expect: result.sys_id.value
    drop: [result: [<bookkeeping>, "*.display_value_internal"]]
    dropDefault: [<domain>]
    dropEmpty: [result.*, result.*.*]
