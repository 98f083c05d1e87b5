<?xml version="1.0" encoding="UTF-8"?>
<document reference="essay0">
  <feature name="detected-plagiarism" this_offset="244" this_length="213" source_reference="essay1" source_offset="238" source_length="213"/>
</document>
