name: refute
description: Check contest solutions against their stored cases and generated inputs, and report what broke or got slower
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: What follows `refute`, such as `check --baseline baseline.json`. `merge` joins this run's shards.
    default: check
  directory:
    description: The folder that holds harness.toml
    default: .
  shard:
    description: This job's part of a matrix, such as 2/4
    default: ""
  name:
    description: Names the cache and the artifact. Give each use in a workflow its own; shards and their merge share one.
    default: refute
  binary:
    description: A refute to use, in place of one built from this action's own source
    default: ""

outputs:
  status:
    description: refute's exit status
    value: ${{ steps.run.outputs.status }}
  reports:
    description: The folder that holds junit.xml and report.html, or a shard's JSON
    value: ${{ steps.plan.outputs.reports }}

runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      env:
        NAME: ${{ inputs.name }}
        SHARD: ${{ inputs.shard }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/plan.sh"

    - id: binary
      if: inputs.binary == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.plan.outputs.tool }}
        key: ${{ steps.plan.outputs.tool-key }}
    - name: Build refute
      if: inputs.binary == '' && steps.binary.outputs.cache-hit != 'true'
      shell: bash
      env:
        TOOL: ${{ steps.plan.outputs.tool }}
      # Away from the workspace, whose Cargo settings and toolchain file are not meant for refute.
      working-directory: ${{ runner.temp }}
      run: cargo install --locked --force --path "$GITHUB_ACTION_PATH" --root "$TOOL" --target-dir "$TOOL-build"
    - if: inputs.binary == '' && steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.plan.outputs.tool }}
        key: ${{ steps.plan.outputs.tool-key }}

    - if: ${{ !startsWith(inputs.command, 'merge') }}
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.plan.outputs.cache }}
        key: ${{ steps.plan.outputs.cache-key }}${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.plan.outputs.cache-key }}
    - if: startsWith(inputs.command, 'merge')
      uses: actions/download-artifact@v7
      with:
        pattern: ${{ inputs.name }}-shard-*
        path: ${{ steps.plan.outputs.downloads }}

    - id: run
      shell: bash
      env:
        REFUTE: ${{ inputs.binary || format('{0}/bin/refute', steps.plan.outputs.tool) }}
        REFUTE_CACHE_DIR: ${{ steps.plan.outputs.cache }}
        COMMAND: ${{ inputs.command }}
        DIRECTORY: ${{ inputs.directory }}
        SHARD: ${{ inputs.shard }}
        DOWNLOADS: ${{ steps.plan.outputs.downloads }}
        REPORTS: ${{ steps.plan.outputs.reports }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/run.sh"

    # Also after a failure, so that the push which mends one solution runs only that one.
    - if: ${{ !cancelled() && steps.run.outputs.status != '' && !startsWith(inputs.command, 'merge') }}
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.plan.outputs.cache }}
        key: ${{ steps.plan.outputs.cache-key }}${{ github.run_id }}-${{ github.run_attempt }}
    - if: ${{ !cancelled() && steps.run.outputs.status != '' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.plan.outputs.artifact }}
        path: ${{ steps.plan.outputs.reports }}
        overwrite: true
