<document reference="suspicious-document00007.txt">
  <feature name="plagiarism" obfuscation="summary" this_offset="307" this_length="314" source_reference="source-document00004.txt" source_offset="0" source_length="1161"/>
</document>
