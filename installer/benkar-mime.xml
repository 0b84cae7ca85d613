<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-benkar">
    <comment>BENKAR project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="benkar"/>
    <glob pattern="*.benkar"/>
  </mime-type>
</mime-info>
