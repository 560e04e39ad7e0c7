"""Pure folds that file a log's facts. They decide nothing and open no blob."""
