<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-radeon-gpu-profile">
    <comment>Radeon GPU Profiler capture</comment>
    <glob pattern="*.rgp"/>
  </mime-type>
  <mime-type type="application/x-tracelane-view">
    <comment>Tracelane saved view</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.tracelane-view"/>
  </mime-type>
</mime-info>
