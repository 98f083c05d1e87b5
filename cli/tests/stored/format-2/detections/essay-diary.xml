<?xml version="1.0" encoding="UTF-8"?>
<document reference="essay.txt">
  <feature name="detected-plagiarism" this_offset="28" this_length="186" source_reference="diary.txt" source_offset="6" source_length="186"/>
</document>
