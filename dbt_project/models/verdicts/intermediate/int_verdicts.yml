models:
  - name: int_gpu__test_digests
    description: >-
      One row per test, with a hash of all that the rules of one test read of it. Whatever changes
      that, such as a rename, a setting or a parser, has the test judged anew.

  - name: int_gpu__kept_answers
    description: The rows of the rules of one test. Only tests with a new digest are judged.

  - name: int_gpu__fresh_answers
    description: The rows of the other rules, which every build judges anew.

  - name: int_gpu__answers
    description: The rows of all models in `rules/` that have an outcome.

  - name: int_gpu__unanswered
    description: One row per GPU in a report and rule that its tool must answer, and does not.

  - name: int_gpu__judgements
    description: The rows of all rules. One with a report judges that test, and any other the present.

  - name: int_gpu__test_findings
    description: One row per judgement of a test that is no pass, with whether a later test ends it.

  - name: int_gpu__followed_findings
    description: Each finding of a test, with the server that it counts against now.

  - name: int_gpu__lingering_findings
    description: The warnings that an ended finding leaves, as it may recur or may be misdated.

  - name: int_gpu__server_findings
    description: The findings of each server's present state, and the required rules without a row.

  - name: int_gpu__described_findings
    description: One row per finding, current or ended, with its advice and the test that ends it.

  - name: int_gpu__findings
    description: One row per finding, current or ended, with its remedy and its waiver.

  - name: int_gpu__checks
    description: Each current finding, and each rule's latest pass for every subject and order.

unit_tests:
  - name: only_a_test_that_is_later_and_no_smaller_ends_a_finding
    model: int_gpu__test_findings
    given:
      - input: ref('int_gpu__judgements')
        format: csv
        rows: |
          rule,report_id,gpu_id,outcome
          r,bad,retested,fail
          r,retested,retested,pass
          r,bad,same-batch,fail
          r,same-batch,same-batch,pass
          r,bad,old-date,fail
          r,old-date,old-date,pass
          r,bad,doubtful,fail
          r,doubtful,doubtful,pass
          r,bad,fewer,fail
          r,fewer,fewer,pass
          r,bad,shorter,fail
          r,shorter,shorter,pass
          r,bad,other-tool,fail
          r,other-tool,other-tool,pass
          r,bad,unmeasured,fail
          r,unmeasured,unmeasured,missing
      - input: ref('int_gpu__timeline')
        format: csv
        rows: |
          report_id,server_name,tool,nodes,report_number,timing
          bad,s,burn,1,1,"{is_credible: true, date: NULL, batch: 1, latest_date: 2026-12-01, last_batch: 1, log: NULL, run_number: 1}"
          retested,s,burn,1,2,"{is_credible: true, date: NULL, batch: 2, latest_date: 2026-12-01, last_batch: 2, log: NULL, run_number: 1}"
          same-batch,s,burn,1,2,"{is_credible: true, date: NULL, batch: 1, latest_date: 2026-12-01, last_batch: 1, log: NULL, run_number: 1}"
          old-date,s,burn,1,2,"{is_credible: true, date: 2026-05-01, batch: 2, latest_date: 2026-05-01, last_batch: 2, log: NULL, run_number: 1}"
          doubtful,s,burn,1,2,"{is_credible: false, date: NULL, batch: 2, latest_date: 2026-12-01, last_batch: 2, log: NULL, run_number: 1}"
          fewer,s,burn,1,2,"{is_credible: true, date: NULL, batch: 2, latest_date: 2026-12-01, last_batch: 2, log: NULL, run_number: 1}"
          shorter,s,burn,1,2,"{is_credible: true, date: NULL, batch: 2, latest_date: 2026-12-01, last_batch: 2, log: NULL, run_number: 1}"
          other-tool,s,other,1,2,"{is_credible: true, date: NULL, batch: 2, latest_date: 2026-12-01, last_batch: 2, log: NULL, run_number: 1}"
          unmeasured,s,burn,1,2,"{is_credible: true, date: NULL, batch: 2, latest_date: 2026-12-01, last_batch: 2, log: NULL, run_number: 1}"
      - input: ref('int_gpu__reports')
        format: csv
        rows: |
          report_id,tool,gpus_under_load,load_s
          bad,burn,8,600
          retested,burn,8,600
          same-batch,burn,8,600
          old-date,burn,8,600
          doubtful,burn,8,600
          fewer,burn,1,600
          shorter,burn,8,10
          other-tool,burn,8,600
          unmeasured,burn,8,600
      - &thresholds
        input: ref('stg_gpu_tests__thresholds')
        format: csv
        rows: |
          behind_warn_pct,behind_fail_pct,peak_fail_pct,thermal_margin_c,thermal_clock_pct,min_load_s
          5,10,30,2,70,120
      - {input: ref('int_gpu__hosts'), rows: [{server_name: s, gpus: 8}]}
      - {input: ref('seed_gpu_tools'), rows: [{tool: burn, proves_load: true}]}
    expect:
      format: csv
      rows: |
        gpu_id,outcome,is_standing
        retested,fail,false
        same-batch,fail,true
        old-date,fail,true
        doubtful,fail,true
        fewer,fail,true
        shorter,fail,true
        other-tool,fail,true
        unmeasured,fail,true
        unmeasured,missing,true

  - name: an_ended_finding_lingers_if_it_corrupts_data_or_came_after_its_retest
    model: int_gpu__lingering_findings
    given:
      - input: ref('int_gpu__followed_findings')
        format: csv
        rows: |
          rule,server_name,gpu_id,subject,outcome,is_lasting,is_present,is_current,came_after_retest,shows_other_chip
          ecc,s,kept,kept,fail,true,true,false,false,false
          ecc,s,gone,gone,fail,true,false,false,false,false
          ecc,s,open,open,fail,true,true,true,false,false
          slow,s,late,late,warn,false,true,false,true,false
      - {input: ref('int_gpu__timeline'), rows: []}
      - {input: ref('int_gpu__roster'), rows: []}
      - {input: ref('int_gpu__hosts'), rows: []}
      - {input: ref('int_gpu__judgements'), rows: []}
    expect:
      format: csv
      rows: |
        rule,gpu_id,outcome
        earlier_failure,kept,warn
        late_failure,late,warn

  - name: a_failure_that_returns_after_a_pass_lingers
    model: int_gpu__lingering_findings
    given:
      - input: ref('int_gpu__followed_findings')
        format: csv
        rows: |
          rule,gpu_id,tool,outcome,is_present
          slow,flaps,t,fail,true
          slow,flaps,t,fail,true
          slow,mended,t,fail,true
          slow,mended,t,fail,true
      - input: ref('int_gpu__judgements')
        format: csv
        rows: |
          rule,gpu_id,report_id,outcome
          slow,flaps,a,fail
          slow,flaps,b,pass
          slow,flaps,c,fail
          slow,mended,a,fail
          slow,mended,b,fail
          slow,mended,c,pass
      - input: ref('int_gpu__timeline')
        format: csv
        rows: |
          report_id,report_number,tool,is_counted
          a,1,t,true
          b,2,t,true
          c,3,t,true
      - {input: ref('int_gpu__roster'), rows: []}
      - {input: ref('int_gpu__hosts'), rows: []}
    expect:
      rows: [{rule: intermittent, gpu_id: flaps, outcome: warn, evidence_id: c}]

  - name: a_silent_required_rule_is_missing
    model: int_gpu__server_findings
    given:
      - input: ref('int_gpu__roster')
        format: csv
        rows: |
          server_name,gpu_id,is_installed
          s,kept,true
          s,gone,false
      - input: ref('seed_gpu_rules')
        format: csv
        rows: |
          rule,scope,is_required
          optional,gpu,false
          silent,gpu,true
      - {input: ref('int_gpu__hosts'), rows: [{server_name: s}]}
      - {input: ref('int_gpu__judgements'), rows: []}
      - {input: ref('int_orders__lines'), rows: []}
      - {input: ref('int_gpu__timeline'), rows: []}
    expect:
      format: csv
      rows: |
        rule,gpu_id,outcome
        silent,kept,missing

  - name: a_waiver_covers_only_what_stood_when_it_was_given
    model: int_gpu__findings
    given:
      - {input: ref('int_gpu__placements'), rows: []}
      - input: ref('int_gpu__described_findings')
        format: csv
        rows: |
          rule,server_name,evidence_id,outcome,received_at,is_current,term,order_name
          r,s,same,warn,2026-05-01,true,,
          r,s,worse,fail,2026-05-01,true,,
          r,s,again,warn,2026-05-03,true,,
          r,s,withdrawn,warn,2026-05-01,true,,
          r,s,new,warn,2026-05-01,true,,
          r,t,same,warn,2026-05-01,true,,
          r,s,lowered,warn,2026-05-01,true,8|200,
          r,s,raised,warn,2026-05-01,true,4|800,
          r,s,other chip,warn,2026-05-01,true,H100,
          r,s,amended,warn,2026-05-01,true,9,po
      - input: ref('stg_gpu_tests__waivers')
        format: csv
        rows: |
          waiver_id,host,rule,evidence_id,outcome,waived_at,is_retracted,term,order_name
          w,s,r,same,warn,2026-05-02,false,,
          w,s,r,worse,warn,2026-05-02,false,,
          w,s,r,again,warn,2026-05-02,false,,
          w,s,r,withdrawn,warn,2026-05-02,true,,
          w,s,r,lowered,warn,2026-05-02,false,8|400,
          w,s,r,raised,warn,2026-05-02,false,8|400,
          w,s,r,other chip,warn,2026-05-02,false,H200,
          w,s,r,amended,warn,2026-05-02,false,,po
      - {input: ref('int_orders__lines'), rows: [{server_name: s, order_name: po, upload_id: u}]}
      - input: ref('stg_orders__uploads')
        format: csv
        rows: |
          upload_id,received_at
          u,2026-05-03
    expect:
      format: csv
      rows: |
        server_name,evidence_id,waiver_id
        s,same,w
        s,worse,
        s,again,
        s,withdrawn,
        s,new,
        t,same,
        s,lowered,w
        s,raised,
        s,other chip,
        s,amended,
