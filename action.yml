name: testglean
description: Run Python tests or read their logs, and get a job summary, annotations and JUnit, even after a crash.
branding:
  icon: check-square
  color: green

inputs:
  run:
    description: The commands that run the tests, for bash. With neither this nor logs, testglean is only installed.
  logs:
    description: Logs, folders or archives to read instead, one a line. A * stands for any text.
  junit:
    description: The JUnit file to write, or nothing for none.
    default: junit.xml
  html:
    description: The HTML report to write.
  timeout:
    description: When to stop the commands and report the test that hung, such as 20m.
  known:
    description: A file of the failures to excuse.
  arguments:
    description: Further arguments for testglean, one a line.
  check:
    description: Whether the step fails unless the verdict is passed. If false, it ends as the commands did.
    default: 'true'
  summary:
    description: Whether to write the job summary.
    default: 'true'
  annotations:
    description: Whether to annotate the failing lines.
    default: 'true'
  working-directory:
    description: Where to run, and where the paths above start.
    default: .
  download-from:
    description: The address of a folder that holds a release's files, in place of this version's release on GitHub.

outputs:
  verdict:
    description: passed, failed, unknown, empty or unreadable.
    value: ${{ steps.report.outputs.verdict }}
  tests:
    description: How many tests there were.
    value: ${{ steps.report.outputs.tests }}
  passed:
    description: How many passed.
    value: ${{ steps.report.outputs.passed }}
  failed:
    description: How many failed.
    value: ${{ steps.report.outputs.failed }}
  errors:
    description: How many ended with an error.
    value: ${{ steps.report.outputs.errors }}
  skipped:
    description: How many were skipped.
    value: ${{ steps.report.outputs.skipped }}
  xfailed:
    description: How many failed as expected.
    value: ${{ steps.report.outputs.xfailed }}
  xpassed:
    description: How many passed although they were expected to fail.
    value: ${{ steps.report.outputs.xpassed }}

# Inputs reach the scripts as variables, so that none is ever read as part of one.
runs:
  using: composite
  steps:
    - id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/src/package/action/install.sh"
      env:
        INPUT_DOWNLOAD_FROM: ${{ inputs.download-from }}
        ACTION_REPOSITORY: ${{ github.action_repository || github.repository }}
    - if: inputs.run != '' || inputs.logs != ''
      shell: bash
      run: exec bash "$GITHUB_ACTION_PATH/src/package/action/run.sh"
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_FOLDER: ${{ steps.install.outputs.folder }}
        INPUT_RUN: ${{ inputs.run }}
        INPUT_LOGS: ${{ inputs.logs }}
        INPUT_JUNIT: ${{ inputs.junit }}
        INPUT_HTML: ${{ inputs.html }}
        INPUT_TIMEOUT: ${{ inputs.timeout }}
        INPUT_KNOWN: ${{ inputs.known }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_SUMMARY: ${{ inputs.summary }}
        INPUT_ANNOTATIONS: ${{ inputs.annotations }}
    - id: report
      if: always() && steps.install.outputs.folder != '' && (inputs.run != '' || inputs.logs != '')
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/src/package/action/report.sh"
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_FOLDER: ${{ steps.install.outputs.folder }}
        INPUT_KNOWN: ${{ inputs.known }}
