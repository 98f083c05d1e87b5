<?xml version="1.0" encoding="UTF-8"?>
<document reference="essay.txt">
  <feature name="detected-plagiarism" this_offset="31" this_length="182" source_reference="diary.txt" source_offset="9" source_length="182"/>
</document>
