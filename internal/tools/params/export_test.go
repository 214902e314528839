package params

const MaxListItems = maxListItems

var Synonyms = synonyms
