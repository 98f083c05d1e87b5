<?xml version="1.0" encoding="UTF-8"?>
<document reference="essay1">
  <feature name="detected-plagiarism" this_offset="238" this_length="213" source_reference="essay0" source_offset="244" source_length="213"/>
</document>
