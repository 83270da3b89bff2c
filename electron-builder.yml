appId: dev.tracelane.app
productName: Tracelane
directories:
  output: release
  buildResources: assets
files:
  - dist/**
  - LICENSE
  - NOTICE.md
# Every native dependency is N-API and ships prebuilt, and none can load from inside the archive.
npmRebuild: false
asarUnpack:
  - node_modules/@duckdb/node-bindings-*/**
  - node_modules/@libsql/**
  - node_modules/@napi-rs/canvas-*/**
linux:
  target: dir
  executableName: tracelane
  category: Development
  icon: assets/icon.png
publish: null
