# Shopify's Admin REST API.
# https://shopify.dev/docs/api/admin-rest
version: 1
name: shopify
hosts: ["*.myshopify.com"]
# A shop's storefront has the same host, and a tunnel does not show which of the two a client is after.
openTls: false

shapes:
  # Below a resource, the GraphQL id only spells `id` another way.
  nestedGraphqlIds: "*.*.**.admin_graphql_api_id"
  customer: [id, email, phone, first_name, last_name, state, note, tags, orders_count, total_spent]
  # A `*_set` gives the amount beside it twice more, in the shop's currency and the buyer's. Shipping has only its set,
  # and the set of the total shows what the buyer was charged.
  orderNoise: [token, cart_token, checkout_token, checkout_id, client_details, device_id, landing_site_ref,
    "current_*_set", subtotal_price_set, total_discounts_set, total_line_items_price_set, total_tax_set,
    "total_cash_rounding_*", "*.**": [price_set, pre_tax_price_set, discounted_price_set, total_discount_set,
    subtotal_set, total_tax_set, discount_allocations.amount_set, receipt, origin_location, destination_location]]
  lineReference: [id, product_id, variant_id, sku, title, name, quantity, price]
  # What users filled in, and the null `published_at` that says that a product or a page is hidden.
  protected: ["**": [properties, note_attributes, value, published_at]]
  # Text that is absent, as opposed to a list that is empty.
  unset: ["*_id", "*_at", "*_url", "*_site", "*_identifier", reference, company, address2, phone, note, sku, vendor,
    barcode, alt, option2, option3, template_suffix, variant_title]

defaults:
  buyer: { tax_exempt: false, tax_exemptions: [] }

rules:
  # The Admin API sends no links or renderings, and its pictures are the shop's own.
  - id: noise
    match: { path: /admin/** }

  - id: resources
    level: lean
    match: { path: /admin/** }
    drop: [<nestedGraphqlIds>, "*.line_items": [price_set, total_discount_set], "*.line_items.tax_lines.price_set"]
    dropEmpty: "**.<unset>"
    except: [<protected>, "**.receipt"]
    dropDefault: ["checkout*.customer.<buyer>"]
    narrow:
      "checkout*.customer": <customer>
      "refund*.refund_line_items.line_item": <lineReference>

  - id: orders
    level: lean
    match: { path: [/admin/**/*orders.json, /admin/**/*orders/*.json] }
    expect: ["order*.financial_status", "draft_order*.line_items"]
    drop: [<nestedGraphqlIds>, "*order*": [<orderNoise>, "*_address": [latitude, longitude]]]
    dropEmpty: "**.<unset>"
    dropDefault: ["*order*.customer.<buyer>"]
    narrow:
      "*order*.customer": <customer>
      "order*.fulfillments.line_items": <lineReference>
      "order*.refunds.refund_line_items.line_item": <lineReference>
    except: <protected>

  - id: products
    level: lean
    match: { path: [/admin/**/products.json, /admin/**/products/*.json] }
    expect: "product*.variants"
    drop:
      - <nestedGraphqlIds>
      - "product*": ["*.product_id", variants: [created_at, updated_at, grams, old_inventory_quantity],
          "image*": [created_at, updated_at, width, height]]
    dropEmpty: "**.<unset>"
    except: <protected>

  - id: customers
    level: lean
    match: { path: [/admin/**/customers.json, /admin/**/customers/*.json] }
    expect: ["customer*.verified_email", "customer*.orders_count"]
    drop: ["customer*.*address*": [customer_id, country_name]]
    dropEmpty: "**.<unset>"
