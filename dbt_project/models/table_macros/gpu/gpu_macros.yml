models:
  - name: server_findings
    description: The findings that stand against one server.
  - name: gate
    description: >-
      `gpu_servers` as `gpus --check` judges it with those options, and as the vendor of `for_order`
      may see it. A `doubt` is an objection to every server. `each_order` adds a row for each order.
      Passes expire only if `as_of` gives the time, in UTC.
  - name: server_sheets
    description: >-
      The finished sheet of each server of `gate`, or of those `names`, which the command, the
      report and the dossier lay out.
  - name: server_repairs
    description: The last finding of each rule that a re-test or another card has ended.
  - name: checklist_lines
    description: >-
      `gpu_checks` as a server's page shows it: one row per server, order, rule and outcome, for
      all of its GPUs.
  - name: server_faults
    description: >-
      One row per fault that stands: the worst warning or failure of a GPU or server on one topic,
      with the others that it trips.
  - name: named_servers
    description: >-
      The server that a present or former host name stands for, with or without its domain. A short name that several
      domains share gives them all.
