models:
  - name: order_servers
    description: One row per order and server, with what was promised and whether it is accepted.
    data_tests:
      - unique_key:
          name: order_servers_key
          arguments: {columns: [order_name, server_name]}
      - every_row:
          name: order_servers_match_their_order
          description: An accepted server has the ordered number of GPUs, unless that is waived.
          arguments:
            conditions:
              - "status <> 'accepted' or gpus = ordered_gpus or rules_waived <> []"
    columns:
      - &order_name
        name: order_name
        data_type: varchar
        description: The order, as its first upload spells it.
      - name: server_name
        data_type: varchar
        description: The server, as in `gpu_servers`.
      - name: hostname
        data_type: varchar
        description: The host, as the order names it.
      - &vendor
        name: vendor
        data_type: varchar
        description: Who delivers it.
      - name: status
        data_type: varchar
        description: "`accepted`, `refused` or `untested`."
      - name: verdict
        data_type: varchar
        description: "`pass`, `warn` or `fail`."
      - name: rules_tripped
        data_type: varchar[]
        description: The rules that warn, fail or lack evidence.
      - name: ordered_accelerator
        data_type: varchar
        description: The chip that was ordered.
      - name: ordered_gpus
        data_type: bigint
        description: The number of GPUs that was ordered.
      - name: accelerator
        data_type: varchar
        description: The chip that its reports show.
      - name: gpus
        data_type: bigint
        description: The GPUs that it has now.
      - name: tested_at
        data_type: timestamp
        description: When its GPUs were last tested (UTC).
      - name: min_busbw_gb_per_s
        data_type: double
        description: The promised all-reduce bus bandwidth over all its GPUs, in GB/s.
      - name: min_share_of_peak_pct
        data_type: double
        description: The promised share of the chip's peak, for every GPU and precision.
      - name: sold_on_result_id
        data_type: varchar
        description: The MLPerf result that it was sold on.
      - &upload_id
        name: upload_id
        data_type: varchar
        description: The latest upload that states it.
      - name: source_row
        data_type: bigint
        description: Its row in that upload. Null if the row was rejected.
      - name: min_load_s
        data_type: double
        description: The shortest load test that counts for it, in seconds.
      - name: required_tools
        data_type: varchar
        description: The tools that must have run on it.
      - name: rules_waived
        data_type: varchar[]
        description: The rules that a person has waived.
      - name: network_ports
        data_type: bigint
        description: The network ports that must be up.
      - name: network_gbit_per_s
        data_type: double
        description: The rate of each of those ports, in Gb/s.
      - name: min_fabric_busbw_gb_per_s
        data_type: double
        description: The promised all-reduce bus bandwidth between nodes, in GB/s.
      - name: differences
        data_type: varchar[]
        description: Its driver, kernel and VBIOS versions that most of the order's servers lack.

  - name: order_progress
    description: One row per order, with how many of its servers are accepted, refused and untested.
    data_tests:
      - unique_key:
          name: order_progress_key
          arguments: {columns: [order_name]}
    columns:
      - *order_name
      - *vendor
      - name: servers
        data_type: bigint
        description: The servers that were ordered.
      - name: accepted
        data_type: bigint
        description: Those that are accepted.
      - name: refused
        data_type: bigint
        description: Those with a failure or a warning.
      - name: untested
        data_type: bigint
        description: Those that only lack evidence.
      - name: with_waivers
        data_type: bigint
        description: Those with a check that a person has waived.
      - *upload_id
      - name: problem
        data_type: varchar
        description: Its first rejected row that no later upload has corrected.
      - name: is_accepted
        data_type: boolean
        description: True if every server is accepted, and no rejected row stands.
      - name: retired
        data_type: bigint
        description: Those that are out of service, and so not accepted.

  - name: signoffs
    description: >-
      One row per signature and server that its order had then or has now, with what has changed
      since.
    data_tests:
      - unique_key:
          name: signoffs_key
          arguments: {columns: [signoff_id, server_name]}
    columns:
      - name: signoff_id
        data_type: varchar
        description: The id of the dossier, which `verify` prints.
      - name: order_name
        data_type: varchar
        description: The order that was signed.
      - name: server_name
        data_type: varchar
        description: One of its servers.
      - name: signed_by
        data_type: varchar
        description: Who signed.
      - name: signed_at
        data_type: timestamp
        description: When (UTC).
      - name: status_then
        data_type: varchar
        description: The server's status when it was signed. Null if it was added since.
      - name: status_now
        data_type: varchar
        description: Its status now.
      - name: cards_removed
        data_type: varchar[]
        description: The `gpu_id` of each card that it no longer has.
      - name: cards_added
        data_type: varchar[]
        description: Those of cards that it did not have then.
      - name: speed_change_pct
        data_type: double
        description: The change in its slowest GPU's share of the peak, in percent of that share.
      - name: busbw_change_pct
        data_type: double
        description: The change in its all-reduce bandwidth, in percent.
      - name: changes
        data_type: varchar
        description: All of that in words, with changes of 1% or more. Null if there is none.
      - name: is_latest
        data_type: boolean
        description: True for the order's last signature.
      - name: order_change
        data_type: varchar
        description: "`added` or `dropped`, if the server has joined or left the order since."
      - name: terms_changed
        data_type: varchar[]
        description: >-
          Each term that differs now, with both values. Null for an added or dropped server, and if
          the terms at signing are not known.
      - name: signed_gpu_ids
        data_type: varchar[]
        description: The `gpu_id` of each signed card that is installed now, in whichever server.
      - name: reason
        data_type: varchar
        description: The signer's `--reason` for taking cards that stood signed in another order.
