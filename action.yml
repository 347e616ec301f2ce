name: reducebench
description: Verify and time reductions on a device, and fail on a regression against a kept baseline
branding: {icon: activity, color: blue}

inputs:
  device:
    description: The devices to run on, as --device takes them
    default: all
  args:
    description: More arguments for reducebench run, separated by white space; no shell reads them
    default: --op sum --size 2^18,2^19,2^20 --data uniform,normal,ones --cache warm --benchmark_repetitions=15 --benchmark_min_time=0.001
  threshold:
    description: The slowdown that fails the job
    default: 10%
  strict:
    description: Whether the job fails when the comparison is INCONCLUSIVE, as nothing could be judged
    default: "false"
  compare-args:
    description: More arguments for reducebench-compare, such as --thresholds FILE or --allow-missing
    default: ""
  runs:
    description: How many times to run; more runs tell a change from noise better
    default: "1"
  name:
    description: Keeps baselines and artifacts apart where two jobs use one device
    default: default
  update-baseline:
    description: Whether this run becomes the baseline, provided that nothing in it is wrong
    # pull_request_target, issue_comment and workflow_run have the default branch's ref too, while
    # they may check out a pull request. A tag may have the branch's name.
    default: ${{ contains(fromJSON('["push", "schedule", "workflow_dispatch"]'), github.event_name) && github.ref_type == 'branch' && github.ref_name == github.event.repository.default_branch }}

outputs:
  folder:
    description: Holds report.html, comparison.json and the result files
    value: ${{ steps.plan.outputs.folder }}

runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      env:
        GATE_DEVICE: ${{ inputs.device }}
        GATE_NAME: ${{ inputs.name }}
        GATE_ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/scripts/ci-gate" plan >> "$GITHUB_OUTPUT"'

    - uses: actions/cache/restore@v4
      with:
        path: ${{ steps.plan.outputs.folder }}/baseline
        key: ${{ steps.plan.outputs.key }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.plan.outputs.key }}-

    - id: gate
      shell: bash
      env:
        GATE_FOLDER: ${{ steps.plan.outputs.folder }}
        GATE_DEVICE: ${{ inputs.device }}
        GATE_ARGS: ${{ inputs.args }}
        GATE_THRESHOLD: ${{ inputs.threshold }}
        GATE_STRICT: ${{ inputs.strict }}
        GATE_COMPARE_ARGS: ${{ inputs.compare-args }}
        GATE_RUNS: ${{ inputs.runs }}
        GATE_UPDATE_BASELINE: ${{ inputs.update-baseline }}
      run: '"$GITHUB_ACTION_PATH/scripts/ci-gate" run'

    - if: ${{ !cancelled() && steps.gate.outputs.baseline-updated == 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.plan.outputs.folder }}/baseline
        key: ${{ steps.plan.outputs.key }}-${{ github.run_id }}-${{ github.run_attempt }}

    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ steps.plan.outputs.key }}
        path: ${{ steps.plan.outputs.folder }}
        overwrite: true
