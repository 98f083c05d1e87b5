<document reference="suspicious-document00001.txt">
  <feature name="plagiarism" obfuscation="none" this_offset="347" this_length="381" source_reference="source-document00001.txt" source_offset="375" source_length="381"/>
  <feature name="plagiarism" obfuscation="none" this_offset="938" this_length="344" source_reference="source-document00001.txt" source_offset="1003" source_length="344"/>
</document>
