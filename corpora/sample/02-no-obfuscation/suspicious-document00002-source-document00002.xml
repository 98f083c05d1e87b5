<document reference="suspicious-document00002.txt">
  <feature name="plagiarism" obfuscation="none" this_offset="468" this_length="397" source_reference="source-document00002.txt" source_offset="249" source_length="397"/>
</document>
