<document reference="suspicious-document00010.txt">
</document>
