name: devirt
description: Checks the virtual calls of a C++ or Java project, with no build
branding:
  icon: git-merge
  color: blue

inputs:
  path:
    description: The file or folder to report on
    default: .
  arguments:
    description: Further arguments of `devirt check`, separated by white space
    default: ""
  sarif-file:
    description: Also write the findings to this file, as SARIF
    default: ""

runs:
  using: composite
  steps:
    - name: Install devirt
      shell: bash
      env:
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        GH_TOKEN: ${{ github.token }}
      run: |
        bash "$GITHUB_ACTION_PATH/.ci/action-install" "$RUNNER_TEMP/devirt"
        echo "$RUNNER_TEMP/devirt/bin" >> "$GITHUB_PATH"

    - name: Run devirt check
      shell: bash
      env:
        CHECKED_PATH: ${{ inputs.path }}
        ARGUMENTS: ${{ inputs.arguments }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      # The arguments are split at white space, and their globs are left for devirt.
      run: |
        set -f
        if [ -n "$SARIF_FILE" ]; then
          devirt check --format sarif $ARGUMENTS -- "$CHECKED_PATH" > "$SARIF_FILE" || [ $? = 1 ]
        fi
        devirt check --format github $ARGUMENTS -- "$CHECKED_PATH"
