<document reference="essay.txt">
<feature name="plagiarism" this_offset="31" this_length="182" source_reference="diary.txt" source_offset="9" source_length="182"/>
</document>
