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
# These two are untested. Each must be built on its own system, which has the native dependencies for it.
mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
fileAssociations:
  - ext: rgp
    name: Radeon GPU Profiler capture
    role: Viewer
  - ext: tracelane-view
    name: Tracelane saved view
    role: Viewer
publish: null
