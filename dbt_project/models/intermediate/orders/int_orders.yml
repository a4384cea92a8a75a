models:
  - name: int_orders__lines
    description: One row per order and server, with what the latest upload promises of it.

  - name: int_orders__rejections
    description: One row per rejected row of an order that no later upload has corrected.
