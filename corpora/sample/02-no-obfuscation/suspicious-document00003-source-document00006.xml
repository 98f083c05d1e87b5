<document reference="suspicious-document00003.txt">
  <feature name="plagiarism" obfuscation="none" this_offset="396" this_length="333" source_reference="source-document00006.txt" source_offset="515" source_length="333"/>
</document>
