<document reference="suspicious-document00009.txt">
  <feature name="plagiarism" obfuscation="summary" this_offset="326" this_length="299" source_reference="source-document00006.txt" source_offset="0" source_length="1155"/>
</document>
