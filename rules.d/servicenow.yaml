# ServiceNow's Table API. https://www.servicenow.com/docs/r/api-reference/rest-apis/c_TableAPI.html
version: 1
name: servicenow
hosts: ["*.service-now.com", "*.servicenowservices.com"]
openTls: false
fieldParams: sysparm_fields

shapes:
  # `task_effective_number` is `number` again, `comments_and_work_notes` joins two fields that stay, and the `_stc`
  # fields are the durations beside them in seconds.
  bookkeeping: [sys_domain, sys_domain_path, sys_class_path, sys_mod_count, sys_update_name, sys_package,
    task_effective_number, comments_and_work_notes, upon_approval, upon_reject, activity_due, calendar_stc,
    business_stc, manager_hp1, federated_id, photo, avatar, user_password]
  # What a list leaves to the read of one record. `incident_state` and `problem_state` are `state` again.
  listed-task: [incident_state, problem_state, knowledge, notify, reassignment_count, reopen_count, child_incidents,
    business_duration, calendar_duration, time_worked, approval_set, approval_history, closed_by, resolved_by,
    confirmed_by, confirmed_at, fix_by, fix_at, route_reason, task_for, phase_state]
  listed-user: [notification, calendar_integration, date_format, time_format, gender, internal_integration_user,
    web_service_access_only, enable_multifactor_authn, default_perspective, hashed_user_id]
  listed-item: [attest*, skip_sync, unverified, can_print, monitor, fault_count, cost_cc, cd_rom, cd_speed, floppy,
    first_discovered]
  # A change's plans, and the engines that move a task along.
  listed-plans: [implementation_plan, backout_plan, test_plan, risk_impact_analysis, delivery_plan, delivery_task,
    flow_context, approval_column, approval_journal_column]
  # The switches of an article's page and of a catalogue item's order form.
  portal: [disable_commenting, disable_suggesting, view_as_allowed, latest_aqi, taxonomy_topic, no_cart*,
    instrumentation_metadata, no_order*, no_quantity*, no_wishlist*, no_attachment*, no_delivery_time*, no_search,
    no_proceed_checkout, no_save_as_draft, hide_sp, use_sc_layout, mobile_picture*, mobile_hide_price, visible_bundle,
    visible_guide, show_variable_help_on_load, make_item_non_conversational, turn_off_nowassist_conversation]
  listed: [<bookkeeping>, <listed-task>, <listed-user>, <listed-item>, <listed-plans>, <portal>, sys_created_by,
    sys_updated_by]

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
      dropEmpty: [result.*, result.*.*]

  - id: displayed-records
    level: lean
    match: { path: *tables, shape: *record }
    drop: result.<bookkeeping>
    dropEmpty: result.*

  - id: lists
    level: lean
    match: { path: &lists [/api/now/table/:table, /api/now/v*/table/:table] }
    drop: result.<listed>
    <<: *references

  # These three are shown by name, and the read of the record has their links.
  - id: displayed-lists
    level: lean
    match: { path: *lists }
    drop: [result: [<listed>, opened_by.link, company.link, location.link]]
    dropEmpty: result.*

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
    dropEmpty: result.*

  # Change management, the catalogue and the CMDB.
  - id: resources
    level: lean
    match: { path: [/api/sn_*/**, /api/now/cmdb/**, /api/now/attachment/**] }
    drop: [result: [<bookkeeping>, <portal>, attributes.<bookkeeping>, "*.display_value_internal"]]
    dropNull: "**"

  # Every field of a change is `{display_value, value}`, even an empty one.
  - id: changes
    level: lean
    match: { path: /api/sn_chg_rest/** }
    expect: result.sys_id.value
    drop: [result: [<bookkeeping>, "*.display_value_internal"]]
    dropEmpty: [result.*, result.*.*]
