# Stripe's API. Each account pins its own version, so fields of older versions are listed beside their successors.
# https://docs.stripe.com/api
version: 1
name: stripe
hosts: [api.stripe.com]
links: [next_page_url, previous_page_url]

shapes:
  # What the older copy of a charge's card is narrowed to.
  source: [id, object, type, status, name, brand, bank_name, funding, country, last4, exp_month, exp_year, metadata,
    "*_check", tokenization_method]
  # Kept with their nulls: what users filled in, what an event changed, a last tier's open end, and lists that say
  # something when empty.
  whole: ["**.metadata", "**.previous_attributes", "**.requirements", "**.images", "**.payment_method_types",
    "**.enabled_events", "**.discounts", "**.allowed_*", "**.up_to", next_page, next_page_url, previous_page_url]

  # Each of these lists what is cut. The single object keeps its client secret.
  listed: [client_secret, payment_method_configuration_details]
  invoice: [account_country, account_name, webhooks_delivered_at]
  line: [livemode, invoice, unique_id, "*_excluding_tax"]
  # An embedded price, or a plan, which is the older form of one.
  price: [created, livemode]
  prices: [plan.<price>, data.plan.<price>, "**": [lines.data: [price.<price>, plan.<price>],
    items.data: [price.<price>, plan.<price>]]]
  common: [<prices>, "**.lines.data.<line>"]

defaults:
  plain-price: { active: true, billing_scheme: per_unit, tax_behavior: unspecified }
  plain-item: [price.<plain-price>, plan.<plain-price>]
  plain-invoice: { customer_tax_exempt: none, issuer: { type: self }, rendering.pdf.page_size: auto }
  settings:
    - "**.lines.data.<plain-item>"
    - "**.items.data.<plain-item>"
    - "**.lines.data.discountable": true
      "*.**.payment_method_options.card.request_three_d_secure": automatic
      data.confirmation_method: automatic

rules:
  # Stripe sends no pictures or renderings, and an embedded list's `url` is how to get its next page.
  - id: noise

  # Stripe sends every field of every feature, and those not in use are null.
  - id: objects
    level: lean
    match:
      path: [/v1/**, /v2/**]
      shape: [{ object: "*", livemode: "*" }, { object: [list, search_result], data.livemode: "*" }]
    expect: [id, data.id, livemode]
    drop: [<common>, data.<listed>]
    dropDefault: [<settings>]
    <<: &unset
      dropEmpty: "**"
      except: <whole>

  - id: charges
    level: lean
    match:
      path: [/v1/charges, /v1/charges/:id]
      shape:
        - { object: charge, livemode: "*", amount_refunded: "*" }
        - { object: [list, search_result], data.object: charge, data.livemode: "*" }
    expect: [amount_refunded, data.amount_refunded]
    <<: *unset
    # On other resources, such as a discount or a balance transaction, `source` is not a card.
    narrow: { source: <source>, data.source: <source> }

  - id: invoices
    level: lean
    match:
      path: [/v1/invoices, /v1/invoices/:id]
      shape:
        - { object: invoice, livemode: "*", amount_due: "*" }
        - { object: [list, search_result], data.object: invoice, data.livemode: "*" }
    expect: [amount_due, data.amount_due]
    drop: [<common>, <invoice>, data.<invoice>]
    dropDefault: [<settings>, <plain-invoice>, data.<plain-invoice>]
    <<: *unset
