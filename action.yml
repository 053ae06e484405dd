name: Magpie
description: Runs a Nintendo 3DS homebrew program or GPU dumps headlessly, and compares the screens with stored snapshots

inputs:
  suite:
    description: The folder of snapshots and magpie.toml. Without it, the action only puts magpie on PATH
    required: false
  program:
    description: The .3dsx that an earlier step built
    required: false
  shard:
    description: K/N runs every Nth case, from the Kth
    required: false
  artifact:
    description: The name under which the failure page is uploaded. Jobs of one workflow need different names
    required: false
    default: magpie-failures

runs:
  using: composite
  steps:
    # The binary is cached by its sources, so that only the first run builds it.
    - id: sources
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        hash=$(find Cargo.lock Cargo.toml crates -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/magpie
        key: magpie-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.hash }}

    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path crates/magpie-cli --root "$RUNNER_TEMP/magpie" --target-dir "$RUNNER_TEMP/magpie-build"

    # It is saved now, because a job that fails saves nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/magpie
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - shell: bash
      run: echo "$RUNNER_TEMP/magpie/bin" >>"$GITHUB_PATH"

    # A program or a shard without a suite is a mistake, which `magpie test` reports.
    - id: test
      if: inputs.suite != '' || inputs.program != '' || inputs.shard != ''
      shell: bash
      env:
        SUITE: ${{ inputs.suite }}
        PROGRAM: ${{ inputs.program }}
        SHARD: ${{ inputs.shard }}
      run: magpie test ${PROGRAM:+"--program=$PROGRAM"} ${SHARD:+"--shard=$SHARD"} --page magpie-failures.html -- "$SUITE"

    - if: failure() && steps.test.outcome == 'failure'
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: magpie-failures.html
        if-no-files-found: ignore
