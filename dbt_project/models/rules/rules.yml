unit_tests:
  - name: a_gpu_needs_a_load_test_that_is_long_enough
    model: rule_load_test
    given:
      - input: ref('int_gpu__roster')
        format: csv
        rows: |
          gpu_id,is_installed,server_name
          proven,true,a
          brief,true,a
          idle,true,a
          gone,false,a
          ordered,true,b
      - input: ref('int_gpu__loads')
        format: csv
        rows: |
          gpu_id,required_s,best_test
          proven,120,"{report_id: r, worked_s: 600, is_length_stated: true}"
          brief,120,"{report_id: r, worked_s: 10, is_length_stated: true}"
          idle,120,
          gone,120,
          ordered,900,"{report_id: r, worked_s: 600, is_length_stated: true}"
      - input: ref('int_orders__lines')
        format: csv
        rows: |
          server_name,order_name,min_load_s
          a,plain,
          b,plain,
          b,strict,900
      - {input: ref('stg_gpu_tests__thresholds'), rows: [{min_load_s: 120}]}
      - input: ref('int_gpu__hosts')
        rows: [{server_name: half, gpus: 4, most_gpus: 8, claimed_gpus: 8, had_more_gpus: false}]
    expect:
      format: csv
      rows: |
        gpu_id,order_name,outcome,observed
        proven,,pass,600 s
        brief,,missing,10 s
        idle,,missing,no load test
        ordered,plain,pass,600 s
        ordered,strict,missing,600 s
        ,,missing,4 GPUs identified

  - name: speed_needs_an_outside_yardstick_and_any_siblings
    model: rule_speed_test
    given:
      - input: ref('int_gpu__compared_rates')
        format: csv
        rows: |
          server_name,gpu_id,tops,is_counted,due_peak_tops,fleet_median_tops,sibling_median_tops
          a,peak,50,true,67,,50
          a,fleet,50,true,,50,50
          a,siblings only,50,true,,,50
          a,peak only,50,true,67,,
          b,alone,50,true,67,,
      - input: ref('int_gpu__roster')
        format: csv
        rows: |
          server_name,gpu_id,is_installed
          a,peak,true
          a,fleet,true
          a,siblings only,true
          a,peak only,true
          b,alone,true
          c,sold,true
          d,unrated,true
      - input: ref('loadgen_judgements')
        format: csv
        rows: |
          server_name,is_untested
          c,false
          d,true
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        peak,pass
        fleet,pass
        siblings only,missing
        peak only,missing
        alone,pass
        sold,pass
        unrated,missing

  - name: links_need_a_large_checked_all_reduce_over_all_gpus
    model: rule_link_test
    given:
      - input: ref('int_gpu__allreduces')
        format: csv
        rows: |
          server_name,report_id,nodes,busbw_gb_per_s,covers_server,fills_links,checks_values,has_links,mark_gb_per_s,is_known_chip
          marked,r,1,470,true,true,true,true,460,true
          pcie,r,1,19,true,true,true,false,,true
          part,r,1,470,false,true,true,true,460,true
          small,r,1,470,true,false,true,true,460,true
          unchecked,r,1,470,true,true,false,true,460,true
          unmarked,r,1,470,true,true,true,true,,true
          unknown,r,1,470,true,true,true,false,,false
      - input: ref('int_gpu__hosts')
        format: csv
        rows: |
          server_name,gpus
          marked,8
          pcie,8
          part,8
          small,8
          unchecked,8
          unmarked,8
          unknown,8
          none,8
          single,1
    expect:
      format: csv
      rows: |
        server_name,outcome
        marked,pass
        pcie,pass
        single,pass
        part,missing
        small,missing
        unchecked,missing
        unmarked,missing
        unknown,missing
        none,missing

  - name: a_mark_and_the_fleet_hold_inside_a_node
    model: rule_slow_interconnect
    given:
      - input: ref('int_gpu__allreduces')
        format: csv
        rows: |
          report_id,nodes,busbw_gb_per_s,fills_links,is_dead,mark_floor_gb_per_s,fleet_floor_gb_per_s
          fast,1,322,true,false,322,
          slow,1,321,true,false,322,
          behind,1,400,true,false,322,420
          pcie,1,19,true,false,,
          small,1,10,false,false,322,
          dead,1,0,false,true,322,
          network,2,3,true,false,230,40
          trickle,1,0.9,true,false,,
      - {input: ref('stg_gpu_tests__thresholds'), rows: [{link_min_gb_per_s: 1}]}
    expect:
      format: csv
      rows: |
        report_id,outcome
        fast,pass
        slow,warn
        behind,warn
        pcie,pass
        dead,fail
        network,pass
        trickle,fail

  - name: a_slow_run_is_the_fault_of_its_only_member_that_is_not_cleared
    model: rule_slow_fabric
    given:
      - input: ref('int_gpu__fabric_runs')
        format: csv
        rows: |
          report_id,server_names,pace,gpus,nodes
          1,"[a, b]",fast,16,2
          2,"[b, c]",slow,16,2
          3,"[d, e]",slow,16,2
          4,"[f, g]",,16,2
          5,"[h, i]",fast,16,2
          6,"[a, h]",slow,16,2
          7,"[d, i]",fast,2,2
      - input: ref('int_orders__lines')
        format: csv
        rows: |
          server_name,upload_id,min_fabric_busbw_gb_per_s
          alone,order,300
          single,order,
    expect:
      format: csv
      rows: |
        server_name,evidence_id,outcome
        a,1,pass
        b,1,pass
        c,2,fail
        d,3,missing
        e,3,missing
        f,4,missing
        g,4,missing
        h,5,pass
        i,5,pass
        a,6,missing
        h,6,missing
        d,7,pass
        i,7,pass
        alone,order,missing

  - name: a_module_needs_every_link_and_a_card_those_of_its_siblings
    model: rule_nvlink_state
    given:
      - input: ref('stg_gpu_tests__nvlinks')
        format: csv
        rows: |
          report_id,index,active_links,inactive_links,slowest_gb_per_s
          m,0,18,[],26
          m,1,16,"[4, 5]",26
          m,2,18,[],13
          down,0,0,[],
          c,0,12,[12],25
          c,1,0,[],
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          report_id,index,gpu_id,is_module,server_name
          m,0,whole,true,s
          m,1,short,true,s
          m,2,slow,true,s
          down,0,dark,true,s
          c,0,bridged,false,s
          c,1,unbridged,false,s
      - {input: ref('int_gpu__hosts'), rows: [{server_name: s, gpus: 8}]}
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        whole,pass
        short,fail
        slow,fail
        dark,fail
        bridged,pass
        unbridged,warn

  - name: only_the_promised_ports_must_be_up
    model: rule_order_network
    given:
      - input: ref('int_orders__lines')
        format: csv
        rows: |
          server_name,order_name,network_ports,network_gbit_per_s
          whole,po,1,400
          slow,po,1,400
          down,po,1,
          unlisted,po,1,400
          free,po,,
          rateless,po,1,400
          zero,po,,400
      - input: ref('int_gpu__timeline')
        format: csv
        rows: |
          server_name,report_id
          whole,w
          slow,s
          down,d
          free,d
          rateless,n
          zero,z
      - input: ref('stg_gpu_tests__ports')
        format: csv
        rows: |
          report_id,is_up,gbit_per_s
          w,true,400
          w,false,40
          s,true,200
          d,false,400
          n,true,
          z,true,0
    expect:
      format: csv
      rows: |
        server_name,outcome
        whole,pass
        slow,fail
        down,fail
        unlisted,missing
        rateless,fail
        zero,fail

  - name: a_kernel_error_is_its_card_s_or_else_the_server_s
    model: rule_kernel_errors
    given:
      - input: ref('int_gpu__timeline')
        rows:
          - {report_id: r, server_name: s, report_number: 2, tool: dmesg, benchmark_profile: under test}
      - {input: ref('stg_gpu_tests__thresholds'), rows: [{corrected_host_warn_count: 50}]}
      - input: ref('seed_gpu_tools')
      - input: ref('seed_kernel_errors')
        format: csv
        rows: |
          code,class,rule,least_events
          Xid 79,hardware,,
          Xid 119,reset,,
          Xid 13,application,,
          PCIe corrected error,corrected,pcie_errors,
          memory corrected error,corrected,host_memory,
          adapter trouble,reset,network_errors,3
          drive timeout,reset,storage_errors,3
          kernel crash,broken,kernel_stability,
      - input: ref('stg_gpu_tests__kernel_errors')
        format: csv
        rows: |
          report_id,code,bus_id,uuid,events
          r,Xid 79,0000:10:00,,
          r,Xid 119,0000:10:00,,
          r,Xid 119,0000:99:00,stuck,
          r,Xid 13,0000:12:00,,
          r,Xid 9999,0000:77:00,,
          r,PCIe corrected error,0000:12:00,,50
          r,memory corrected error,,,49
          r,adapter trouble,,,2
          r,drive timeout,,,3
          r,kernel crash,,,1
      - input: ref('int_gpu__addresses')
        format: csv
        rows: |
          server_name,gpu_id,first_report_number,address
          s,lost,1,0000:10:00
          s,its successor,3,0000:10:00
          s,misused,1,0000:12:00
      - input: ref('int_gpu__roster')
        format: csv
        rows: |
          server_name,gpu_id,is_installed
          s,lost,false
          s,its successor,true
          s,stuck,true
          s,misused,true
    expect:
      format: csv
      rows: |
        rule,gpu_id,outcome
        kernel_errors,lost,fail
        kernel_errors,its successor,pass
        kernel_errors,stuck,warn
        kernel_errors,misused,pass
        kernel_errors,,warn
        pcie_errors,,warn
        host_memory,,pass
        iommu_faults,,pass
        network_errors,,pass
        storage_errors,,warn
        kernel_stability,,fail
        quiet_kernel,,pass

  - name: an_unread_file_holds_back_every_server_that_it_may_be_about
    model: rule_rejected_upload
    given:
      - {input: ref('int_gpu__placements'), rows: []}
      - input: ref('stg_gpu_tests__unread_files')
        format: csv
        rows: |
          upload_id,host,is_guess
          short,TWIN,false
          anyone,,false
          by-name,other,true
          ghost,delivery,true
      - input: ref('int_orders__rejections')
        format: csv
        rows: |
          upload_id,host,order_name
          row,new,po-1
          hostless,,po-1
      - input: ref('int_gpu__hosts')
        format: csv
        rows: |
          server_name
          twin.a
          twin.b
          other
      - {input: ref('int_orders__lines'), rows: [{order_name: PO-1, server_name: new}]}
    expect:
      format: csv
      rows: |
        server_name,evidence_id,order_name,outcome
        twin.a,short,,missing
        twin.b,short,,missing
        ,anyone,,missing
        other,by-name,,missing
        new,row,PO-1,missing
        ,,,pass

  - name: a_gpu_that_only_a_misdated_test_proves_warns
    model: rule_doubtful_date
    given:
      - input: ref('int_gpu__roster')
        format: csv
        rows: |
          server_name,gpu_id,is_installed
          dated,a,true
          misdated,b,true
          misdated,c,true
          untested,d,true
      - input: ref('int_gpu__loads')
        format: csv
        rows: |
          gpu_id,proof_report_id,proven_at
          a,r,2026-05-01
          b,r,2026-05-01
          c,s,
          d,,
    expect:
      format: csv
      rows: |
        server_name,outcome
        dated,pass
        misdated,warn

  - name: a_rate_of_zero_fails_unless_the_chip_lacks_that_precision
    model: rule_no_work
    given:
      - input: ref('int_gpu__compared_rates')
        format: csv
        rows: |
          report_id,gpu_id,precision,tops,peak_tops,siblings
          r,idle,fp32,0,,0
          r,half,fp32,50,67,0
          r,half,fp8,0,1979,0
          r,old,fp32,50,67,0
          r,old,fp4,0,,0
      - {input: ref('int_gpu__reports'), rows: [{report_id: r}]}
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        idle,fail
        half,fail
        old,pass

  - name: a_failure_that_no_gpu_accounts_for_is_the_servers
    model: rule_tool_failed
    given:
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          report_id,gpu_id,gpu_status,compute_errors
          one,ok,OK,0
          one,wrong,OK,3
          one,cut,INCOMPLETE,
      - {input: ref('stg_gpu_tests__allreduce_sizes'), rows: [{report_id: links, wrong_values: 9}]}
      - {input: ref('stg_gpu_tests__nodes'), rows: []}
      - input: ref('int_gpu__reports')
        format: csv
        rows: |
          report_id,overall_status,nodes
          one,FAILED,1
          links,FAILED,1
          silent,,1
    expect:
      format: csv
      rows: |
        report_id,gpu_id,outcome,is_lasting
        one,ok,pass,false
        one,wrong,fail,true
        one,cut,fail,false
        one,,pass,false
        links,,fail,true

  - name: a_report_must_have_what_its_tool_writes
    model: rule_incomplete_report
    given:
      - input: ref('int_gpu__compared_rates')
        format: csv
        rows: |
          report_id,gpu_id,server_name,workload_key,report_number,precision,tops,peak_tops
          r,whole,a,1,1,fp16,700,989
          r,whole,a,1,1,fp8,1400,1979
          r,part,a,1,1,fp16,700,989
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          report_id,gpu_id,is_tested,has_rates
          r,whole,true,true
          r,part,true,true
          r,bare,true,true
          r,listed,false,true
      - {input: ref('int_gpu__mixed_results'), rows: []}
      - {input: ref('accelerators'), rows: []}
      - {input: ref('int_gpu__reports'), rows: [{report_id: r, tool: full}]}
      - {input: ref('seed_gpu_tools'), rows: [{tool: full, writes_telemetry: true}]}
    expect:
      format: csv
      rows: |
        gpu_id,outcome,observed
        whole,pass,a complete report
        part,missing,no rate in FP8
        bare,missing,no rate
        ,missing,no overall status

  - name: a_ramp_needs_its_last_step
    model: rule_incomplete_ramp
    given:
      - input: ref('int_gpu__reports')
        format: csv
        rows: |
          report_id,server_name,tool,is_counted,ramp_step,ramp_total
          early,a,x,false,1,2
          last,a,x,true,2,2
          cut,a,x,true,1,2
          no ramps,a,other,true,,
    expect:
      format: csv
      rows: |
        report_id,outcome
        last,pass
        cut,missing

  - name: a_figure_of_no_known_card_counts_for_the_server
    model: rule_untied_results
    given:
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          report_id,is_tested,has_rates
          tied,true,true
          sound,false,true
          faulty,false,true
      - input: ref('stg_gpu_tests__untied_results')
        format: csv
        rows: |
          report_id,cuda_index,status,teraops_per_sec
          sound,0,OK,50
          faulty,0,FAULTY,50
      - {input: ref('accelerators'), rows: []}
      - &thresholds
        input: ref('stg_gpu_tests__thresholds')
        format: csv
        rows: |
          behind_warn_pct,behind_fail_pct,peak_fail_pct,thermal_margin_c,thermal_clock_pct,min_load_s
          5,10,30,2,70,120
      - input: ref('int_gpu__reports')
        format: csv
        rows: |
          report_id
          tied
          sound
          faulty
    expect:
      format: csv
      rows: |
        report_id,outcome
        tied,pass
        sound,warn
        faulty,fail

  - name: the_slowest_precision_is_held_to_the_peak_and_an_unknown_one_to_the_highest
    model: rule_below_peak
    given:
      - input: ref('int_gpu__compared_rates')
        format: csv
        rows: |
          report_id,gpu_id,precision,tops,least_peak_tops,due_peak_tops,peak_warn_pct
          r,a,fp16,40,100,100,40
          r,b,fp16,80,100,100,40
          r,b,fp8,39,100,100,40
          r,c,fp16,29,100,100,40
          r,d,unknown,20,1,75,40
          r,e,unknown,60,1,75,40
      - *thresholds
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          report_id,gpu_id
          r,a
          r,b
          r,c
          r,d
          r,e
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        a,pass
        b,warn
        c,fail
        d,missing
        e,pass

  - name: gpus_that_are_all_slow_are_held_to_published_logs
    model: rule_below_usual
    given:
      - input: ref('int_gpu__rates')
        format: csv
        rows: |
          report_id,accelerator,tool,precision,peak_precision,matrix_size,tops
          usual,X,burn,fp32,fp32,8192,43
          slow,X,burn,fp32,fp32,,42
          small,X,burn,fp32,fp32,2048,30
          tensor,X,burn,fp32,tf32,8192,30
          other,Y,burn,fp32,fp32,8192,30
      - input: ref('seed_usual_rates')
        format: csv
        rows: |
          accelerator,tool,precision,matrix_size,tops
          X,burn,fp32,8192,50
      - {input: ref('stg_gpu_tests__thresholds'), rows: [{usual_warn_pct: 15}]}
    expect:
      format: csv
      rows: |
        report_id,outcome
        usual,pass
        slow,warn

  - name: five_pct_behind_its_siblings_warns_and_ten_fails
    model: rule_behind_siblings
    given:
      - input: ref('int_gpu__compared_rates')
        format: csv
        rows: |
          report_id,gpu_id,precision,tops,sibling_median_tops
          r,a,fp16,95.1,100
          r,b,fp16,95,100
          r,c,fp16,90,100
      - *thresholds
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          report_id,gpu_id
          r,a
          r,b
          r,c
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        a,pass
        b,warn
        c,fail

  - name: five_pct_behind_the_fleet_warns_and_ten_fails
    model: rule_behind_fleet
    given:
      - input: ref('int_gpu__compared_rates')
        format: csv
        rows: |
          report_id,gpu_id,precision,tops,fleet_median_tops
          r,a,fp16,95.1,100
          r,b,fp16,95,100
          r,c,fp16,90,100
      - *thresholds
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          report_id,gpu_id
          r,a
          r,b
          r,c
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        a,pass
        b,warn
        c,fail

  - name: one_precision_barely_behind_its_first_run_is_noise
    model: rule_degraded
    given:
      - input: ref('int_gpu__compared_rates')
        format: csv
        rows: |
          report_id,gpu_id,precision,tops,first_tops
          r,a,fp16,94,100
          r,b,fp16,94,100
          r,b,fp8,94,100
          r,c,fp16,92,100
          r,d,fp16,90,100
      - *thresholds
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          report_id,gpu_id
          r,a
          r,b
          r,c
          r,d
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        a,pass
        b,warn
        c,warn
        d,fail

  - name: heat_warns_when_it_costs_speed_or_no_clock_shows_otherwise
    model: rule_thermal_limit
    given:
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          gpu_id,has_telemetry,hot_c,steady_temp_c,steady_clock_mhz,max_graphics_clock_mhz
          fast,true,85,87,1900,1980
          slowed,true,85,85,1000,1980
          unread,true,85,,1000,1980
          warm,false,85,86,,
          hot,false,85,87,,
          inventory,false,85,,,
      - *thresholds
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        fast,pass
        slowed,warn
        unread,
        warm,pass
        hot,warn
        inventory,

  - name: a_slowdown_fails_and_an_earlier_one_warns
    model: rule_hardware_slowdown
    given:
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          gpu_id,hw_thermal_slowdown_us,is_power_brake_active,volatile_power_brake_us
          clear,0,,
          hot,5,,
          braked,,true,5
          unread,,,
          idle,,false,0
          was braked,,false,5
    expect:
      format: csv
      rows: |
        gpu_id,outcome,remedy
        clear,pass,
        hot,fail,fix the cooling
        braked,fail,fix the power supply
        unread,,
        idle,pass,
        was braked,warn,fix the power supply

  - name: uncorrected_errors_fail_and_old_ones_warn
    model: rule_uncorrected_ecc
    given:
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          gpu_id,ecc_uncorrected,volatile_uncorrected,aggregate_uncorrected,is_ecc_enabled
          clean,0,,,
          loaded,1,,,
          now,,1,1,true
          once,,0,1,true
          blind,,0,0,false
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        clean,pass
        loaded,fail
        now,fail
        once,warn
        blind,

  - name: only_many_corrected_errors_warn
    model: rule_corrected_ecc
    given:
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          gpu_id,ecc_corrected
          few,100
          many,101
          unread,
      - {input: ref('stg_gpu_tests__thresholds'), rows: [{corrected_ecc_warn_count: 100}]}
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        few,pass
        many,warn
        unread,

  - name: the_flag_of_remap_failure_fails
    model: rule_remap_failure
    given:
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          gpu_id,has_remap_failed
          set,true
          clear,false
          unread,
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        set,fail
        clear,pass
        unread,

  - name: the_flag_of_sram_threshold_fails
    model: rule_sram_threshold
    given:
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          gpu_id,is_sram_threshold_exceeded
          set,true
          clear,false
          unread,
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        set,fail
        clear,pass
        unread,

  - name: memory_that_cannot_be_repaired_fails
    model: rule_retired_pages
    given:
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          gpu_id,retired_pages,has_unrepairable_memory
          few,62,
          many,63,false
          spent,,true
          unread,,
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        few,pass
        many,fail
        spent,fail
        unread,

  - name: a_pending_repair_warns
    model: rule_repair_pending
    given:
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          gpu_id,is_remap_pending,recovery_action
          clear,false,None
          remap,true,None
          reset,,Reset
          unread,,
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        clear,pass
        remap,warn
        reset,warn
        unread,

  - name: ecc_off_warns_on_datacenter_parts
    model: rule_ecc_off
    given:
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          gpu_id,is_desktop_card,is_ecc_enabled,why_no_ecc
          on,false,true,
          off,false,false,it is off
          desktop,true,false,it has none
          unread,false,,
    expect:
      format: csv
      rows: |
        gpu_id,outcome,observed
        on,pass,ECC on
        off,warn,ECC off
        desktop,pass,does not apply: it has none
        unread,,

  - name: a_link_is_held_to_its_siblings_and_its_own_width
    model: rule_narrow_link
    given:
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          report_id,gpu_id,link_width,max_link_width,is_module
          r,wide,16,16,false
          r,sibling,8,16,false
          s,lone,8,16,false
          t,quarter,4,16,false
          u,module,8,16,true
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        wide,pass
        sibling,warn
        lone,pass
        quarter,warn
        module,warn

  - name: a_fabric_fault_fails_and_an_unknown_state_warns
    model: rule_fabric_health
    given:
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          gpu_id,fabric_state,fabric_status,fabric_health
          sound,Completed,Success,
          joining,In Progress,,
          starved,Completed,Insufficient Resources,
          strange,Sleeping,Success,
          degraded,Completed,Success,Limited Capacity
          none,,,
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        sound,pass
        joining,fail
        starved,fail
        strange,warn
        degraded,warn
        none,

  - name: a_gpu_that_does_not_answer_fails_and_one_left_out_is_missing
    model: rule_gpu_lost
    given:
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          report_id,gpu_id,is_lost
          listed,lost,true
          listed,there,false
      - input: ref('int_gpu__reports')
        format: csv
        rows: |
          report_id,server_name,tool,tool_error
          listed,s,list,
          error,s,list,no handle
          partial,s,list,
      - input: ref('int_gpu__timeline')
        format: csv
        rows: |
          report_id,server_name,gpus,listed_gpus
          listed,s,2,2
          error,s,2,1
          partial,s,1,1
      - {input: ref('int_gpu__hosts'), rows: [{server_name: s, gpus: 2}]}
      - {input: ref('seed_gpu_tools'), rows: [{tool: list, takes_inventory: true}]}
    expect:
      format: csv
      rows: |
        report_id,gpu_id,outcome
        listed,lost,fail
        listed,there,pass
        listed,,pass
        error,,fail
        partial,,missing

  - name: a_lowered_limit_a_failed_lock_or_mixed_firmware_warns
    model: rule_configuration
    given:
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          report_id,gpu_id,power_limit_w,default_power_limit_w,graphics_clock_lock_status,vbios
          r,sound,700,700,applied,v1
          r,capped,500,700,,v1
          r,unlocked,,,failed,v2
          r,unread,,,,
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        sound,pass
        capped,warn
        unlocked,warn
        ,warn

  - name: a_score_must_follow_from_its_measurements
    model: rule_score_mismatch
    given:
      - input: ref('int_gpu__scores')
        format: csv
        rows: |
          report_id,gpu_uuid,composite_score,unchecked_reason
          r,a,1000,
          r,b,1000,
          r,c,1000,the clock drifted
      - input: ref('int_gpu__devices')
        format: csv
        rows: |
          report_id,gpu_uuid,gpu_id,reported_composite_score
          r,a,a,1000.9
          r,b,b,1001.1
          r,c,c,2000
      - input: ref('stg_gpu_tests__thresholds')
        format: csv
        rows: |
          score_tolerance_pct
          0.1
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        a,pass
        b,warn

  - name: a_server_with_fewer_gpus_than_before_fails
    model: rule_gpu_missing
    given:
      - {input: ref('int_gpu__bus_counts'), rows: []}
      - input: ref('int_gpu__hosts')
        format: csv
        rows: |
          server_name,gpus,most_listed_gpus,had_more_gpus,fullest_report_id
          whole,2,2,false,r
          short,1,2,true,s
          settled,1,2,false,t
      - input: ref('int_gpu__devices')
        format: csv
        rows: |
          report_id,gpu_id
          s,kept
          s,gone
      - input: ref('int_gpu__roster')
        format: csv
        rows: |
          gpu_id,server_name,is_identified,is_installed
          kept,short,true,true
          gone,short,true,false
    expect:
      format: csv
      rows: |
        server_name,gpu_id,outcome
        whole,,pass
        short,gone,fail
        settled,,pass

  - name: other_gpus_another_chip_or_a_shared_name_warn
    model: rule_host_identity
    given:
      - {input: ref('int_gpu__namesakes'), rows: []}
      - {input: ref('int_orders__lines'), rows: []}
      - input: ref('int_gpu__timeline')
        format: csv
        rows: |
          report_id,server_name,report_number,is_census,shows_other_chip
          first,a.x,1,true,false
          same,a.x,2,true,false
          new,a.x,3,true,false
          chip,a.x,4,false,true
          bare,a,5,false,false
          one,ubuntu,6,true,false
          second,ubuntu,7,true,false
      - input: ref('int_gpu__devices')
        format: csv
        rows: |
          report_id,gpu_id,is_identified
          first,g1,true
          first,g2,true
          same,g1,true
          same,g3,true
          new,g4,true
          one,g5,true
          second,g6,true
      - input: ref('int_gpu__hosts')
        format: csv
        rows: |
          server_name,gpus
          a.x,2
          a,0
    expect:
      format: csv
      rows: |
        report_id,evidence_id,outcome
        same,same,pass
        new,new,warn
        ,second,warn
        ,chip,warn
        ,bare,warn

  - name: the_cause_of_an_error_decides_and_each_test_is_a_rule
    model: rule_dcgm
    given:
      - input: ref('stg_gpu_tests__dcgm_results')
        format: csv
        rows: |
          report_id,index,test,status,error_id,message
          r,0,software,fail,29,
          r,0,context_create,fail,66,
          r,0,memory,fail,52,
          r,0,memtest,fail,132,
          r,0,memory_bandwidth,fail,,
          r,0,pcie,fail,46,
          r,0,nvbandwidth,fail,44,
          r,0,diagnostic,fail,40,
          r,0,sm_stress,fail,101,XID 79
          r,0,targeted_stress,fail,101,XID 13
          r,0,targeted_power,fail,84,
          r,0,pulse_test,fail,999,
          r,0,eud,pass,4,
          r,0,new_test,fail,30,
          q,0,memory,pass,,
          q,1,memory,pass,,
          q,0,pcie,skip,,
      - input: ref('int_gpu__devices')
        format: csv
        rows: |
          report_id,index,gpu_id
          r,0,a
          q,0,b
          q,1,c
      - input: ref('seed_dcgm_errors')
      - input: ref('seed_dcgm_causes')
      - input: ref('seed_gpu_rules')
    expect:
      format: csv
      rows: |
        rule,gpu_id,outcome,remedy
        dcgm_software,a,warn,reconfigure
        dcgm_context_create,a,warn,re-test
        dcgm_memory,a,fail,reset
        dcgm_memtest,a,fail,replace
        dcgm_memory_bandwidth,a,fail,reset
        dcgm_pcie,a,warn,re-test
        dcgm_nvbandwidth,a,warn,re-test
        dcgm_diagnostic,a,fail,fix the cooling
        dcgm_sm_stress,a,fail,reset
        dcgm_targeted_stress,a,warn,re-test
        dcgm_targeted_power,a,warn,reset
        dcgm_pulse_test,a,warn,re-test
        dcgm_eud,a,fail,reset
        dcgm_other,a,fail,reset
        dcgm_memory,b,pass,
        dcgm_memory,c,pass,
        dcgm_memory,,pass,
        dcgm_pcie,c,missing,
        dcgm_run,,pass,
        dcgm_run,,pass,

  - name: the_count_must_be_the_ordered_one
    model: rule_order_gpus
    given:
      - input: ref('int_orders__lines')
        format: csv
        rows: |
          server_name,gpus
          same,8
          fewer,8
          more,4
      - input: ref('int_gpu__hosts')
        format: csv
        rows: |
          server_name,gpus
          same,8
          fewer,7
          more,8
    expect:
      format: csv
      rows: |
        server_name,outcome
        same,pass
        fewer,fail
        more,fail

  - name: the_chip_must_have_every_ordered_word
    model: rule_order_chip
    given:
      - input: ref('int_orders__lines')
        format: csv
        rows: |
          server_name,accelerator,is_unread
          family,h100,false
          vendor,NVIDIA,false
          rival,NVIDIA,false
          unnamed,H100,false
      - input: ref('int_gpu__hosts')
        format: csv
        rows: |
          server_name,accelerator
          family,NVIDIA H100 SXM
          vendor,Tesla V100
          rival,AMD Instinct MI300X
          unnamed,
      - {input: ref('int_gpu__roster'), rows: []}
    expect:
      format: csv
      rows: |
        server_name,outcome
        family,pass
        vendor,pass
        rival,fail
        unnamed,missing

  - name: only_an_all_reduce_over_all_gpus_tests_the_promise
    model: rule_order_busbw
    given:
      - input: ref('int_orders__lines')
        format: csv
        rows: |
          server_name,gpus,min_busbw_gb_per_s
          met,8,450
          short,8,450
          part,8,450
          unpromised,8,
      - {input: ref('int_gpu__hosts'), rows: []}
      - input: ref('int_gpu__allreduces')
        format: csv
        rows: |
          server_name,gpus,busbw_gb_per_s,covers_server,fills_links
          met,8,450,true,true
          short,8,449,true,true
          part,8,470,false,true
    expect:
      format: csv
      rows: |
        server_name,outcome
        met,pass
        short,fail
        part,missing

  - name: every_gpu_must_reach_the_promised_share
    model: rule_order_share_of_peak
    given:
      - {input: ref('int_orders__lines'), rows: [{server_name: s, min_share_of_peak_pct: 60}]}
      - input: ref('int_gpu__roster')
        format: csv
        rows: |
          server_name,gpu_id,is_installed
          s,met,true
          s,short,true
          s,moved in,true
      - input: ref('int_gpu__compared_rates')
        format: csv
        rows: |
          server_name,report_id,gpu_id,precision,tops,peak_tops
          s,r,met,fp16,60,100
          s,r,short,fp16,59,100
          other,q,moved in,fp16,70,100
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        met,pass
        short,fail
        moved in,missing

  - name: each_required_tool_must_have_run_on_every_gpu
    model: rule_order_tools
    given:
      - input: ref('int_orders__lines')
        format: csv
        rows: |
          server_name,required_tools
          s,GPU_Burn; dcgm and nccl furmark dmesg
      - {input: ref('int_gpu__timeline'), rows: [{server_name: s, tool: dmesg}]}
      - input: ref('int_gpu__roster')
        format: csv
        rows: |
          server_name,gpu_id,is_installed
          s,a,true
          s,b,true
      - input: ref('int_gpu__readings')
        format: csv
        rows: |
          server_name,gpu_id,tool,worked_s
          s,a,gpu-burn,600
          s,b,gpu-burn,600
          s,a,dcgm,120
          s,b,dcgm,
      - input: ref('int_gpu__allreduces')
        format: csv
        rows: |
          server_name,tool,gpus,covers_server,fills_links
          s,nccl-tests,2,true,true
      - {input: ref('int_gpu__hosts'), rows: [{server_name: s, gpus: 2}]}
      - input: ref('seed_gpu_tools')
    expect:
      format: csv
      rows: |
        observed,outcome
        gpu-burn on 2 GPUs,pass
        dcgm on 1 GPUs,missing
        nccl-tests on 2 GPUs,pass
        furmark on 0 GPUs,missing
        dmesg on 2 GPUs,pass

  - name: a_sold_figure_without_a_run_is_missing
    model: rule_sold_performance
    given:
      - input: ref('loadgen_judgements')
        format: csv
        rows: |
          server_name,rule,severity,is_untested
          met,sold_performance,pass,false
          near,sold_performance,warn,false
          unrun,sold_performance,warn,true
      - {input: ref('int_orders__lines'), rows: []}
    expect:
      format: csv
      rows: |
        server_name,outcome
        met,pass
        near,warn
        unrun,missing

  - name: serving_behind_other_servers_counts
    model: rule_serving_behind_fleet
    given:
      - input: ref('serving_judgements')
        format: csv
        rows: |
          server_name,rule,severity,is_untested
          behind,serving_behind_fleet,fail,false
          aged,serving_degraded,warn,false
    expect:
      format: csv
      rows: |
        server_name,outcome
        behind,fail

  - name: serving_behind_its_own_past_counts
    model: rule_serving_degraded
    given:
      - input: ref('serving_judgements')
        format: csv
        rows: |
          server_name,rule,severity,is_untested
          behind,serving_behind_fleet,fail,false
          aged,serving_degraded,warn,false
    expect:
      format: csv
      rows: |
        server_name,outcome
        aged,warn

  - name: only_the_latest_serving_run_at_a_load_must_be_valid
    model: rule_serving_broken
    given:
      - input: ref('serving_runs')
        format: csv
        rows: |
          server_name,run_id,run_order,dated_by,concurrency,is_valid
          s,mended,1,tool,8,false
          s,sound,2,tool,8,true
          s,broken,3,tool,64,false
      - {input: ref('int_gpu__hosts'), rows: [{server_name: s}]}
    expect:
      format: csv
      rows: |
        evidence_id,outcome
        sound,pass
        broken,warn

  - name: a_port_with_a_link_must_be_active
    model: rule_port_state
    given:
      - input: ref('stg_gpu_tests__ports')
        format: csv
        rows: |
          report_id,adapter,port,has_link,is_up
          unused,a,1,false,false
          unused,b,1,true,true
          stuck,a,1,true,false
    expect:
      format: csv
      rows: |
        report_id,outcome
        unused,pass
        stuck,warn

  - name: a_reading_that_was_dropped_is_missing_unless_no_rule_judges_it
    model: rule_implausible_reading
    given:
      - input: ref('int_gpu__reports')
        format: csv
        rows: |
          report_id,tool,dropped_readings
          whole,burn,
          hot,rich,[GPU 1 temperature]
          fan,rich,[fan]
          row,burn,[time]
      - {input: ref('seed_gpu_tools'), rows: [{tool: rich, writes_telemetry: true}]}
    expect:
      format: csv
      rows: |
        report_id,outcome
        whole,pass
        hot,missing
        fan,pass
        row,missing

  - name: a_step_without_its_result_stands_until_its_tool_runs_again
    model: rule_incomplete_archive
    given:
      - input: ref('int_gpu__kit_steps')
        format: csv
        rows: |
          report_id,tool,file,status,outcome,has_output,lacks_manifest
          m,dcgm,f,139,killed,true,false
          m,dmesg,f,0,ran,false,false
          m,nvlink,f,0,ran,false,false
          m,rvs,f,127,absent,false,false
          alone,gpu-burn,,,,true,true
      - input: ref('int_gpu__timeline')
        format: csv
        rows: |
          report_id,server_name
          m,s
          alone,s
      - input: ref('int_gpu__reports')
        format: csv
        rows: |
          report_id,server_name,tool
          again,s,dcgm
          other,s,rvs
          alone,s,gpu-burn
    expect:
      format: csv
      rows: |
        rule,report_id,tool,outcome
        tool_failed,m,dcgm,fail
        incomplete_archive,m,dmesg,missing
        incomplete_archive,alone,gpu-burn,missing
        tool_failed,again,dcgm,pass

  - name: a_port_whose_counters_changed_warns
    model: rule_port_errors
    given:
      - input: ref('stg_gpu_tests__ports')
        format: csv
        rows: |
          report_id,adapter,port,has_link,is_counted,changes
          quiet,a,1,true,true,
          flaps,a,1,true,true,
          flaps,b,1,true,true,link_downed went from 0 to 1
          gone,a,1,false,false,phys_state went from LinkUp to nothing
          of ibstat,a,1,true,,
    expect:
      format: csv
      rows: |
        report_id,outcome
        quiet,pass
        flaps,warn
        gone,warn

  - name: heat_warns_only_against_both_its_past_and_the_fleet
    model: rule_runs_hotter
    given:
      - input: ref('int_gpu__trends')
        format: csv
        rows: |
          gpu_id,tests,first_temp_c,temp_c,fleet_temp_c,fleet_hosts
          hot,2,66,81,66,5
          nearly,2,66,80.9,66,5
          always,2,80,82,66,5
          summer,2,66,82,80,5
          alone,2,66,82,66,4
          new,1,82,82,66,5
      - {input: ref('stg_gpu_tests__thresholds'), rows: [{hotter_warn_c: 15, fleet_min_hosts: 5}]}
    expect:
      format: csv
      rows: |
        gpu_id,outcome
        hot,warn
        nearly,pass
        always,pass
        summer,pass
