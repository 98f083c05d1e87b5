<document reference="suspicious-document00004.txt">
  <feature name="plagiarism" obfuscation="paraphrase" this_offset="313" this_length="416" source_reference="source-document00003.txt" source_offset="282" source_length="404"/>
</document>
