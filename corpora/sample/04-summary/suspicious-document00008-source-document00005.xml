<document reference="suspicious-document00008.txt">
  <feature name="plagiarism" obfuscation="summary" this_offset="289" this_length="314" source_reference="source-document00005.txt" source_offset="0" source_length="1303"/>
</document>
