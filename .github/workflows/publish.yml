# Lints and tests every push and pull request. If that passes, main publishes the site, and a tag such as v1.2.0 makes
# a release with the single file.
# Once, in the repository's settings, set the source of Pages to “GitHub Actions”.
name: Publish

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      # A fixed version, since a new clippy may find new faults.
      - run: |
          rustup toolchain install 1.96.0 --component clippy,rustfmt --target wasm32-unknown-unknown
          rustup default 1.96.0
      # The runner has Chrome and Firefox. The tests build dist/, so what is published is what was tested.
      - run: .ci/run
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist/site
      - uses: actions/upload-artifact@v7
        with:
          name: single-file
          path: dist/evenhand.html
          if-no-files-found: error

  pages:
    # By default, Pages takes deployments from the default branch alone, and not from a release's tag.
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: single-file
      # An immutable release takes no file once it is published. `create` attaches it to a draft, and then publishes.
      # A release that was begun on GitHub's own page is there already.
      - run: |
          if gh release view "$TAG" > /dev/null 2>&1; then
            gh release upload "$TAG" evenhand.html --clobber
          else
            gh release create "$TAG" evenhand.html --verify-tag --generate-notes
          fi
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.ref_name }}
