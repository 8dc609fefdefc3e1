"""Reading and writing UCCA graphs as XML, MRP and bracketed trees."""
