<document reference="essay.txt"/>
