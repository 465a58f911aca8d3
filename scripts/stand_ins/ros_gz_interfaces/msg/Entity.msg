uint64 id
string name
uint8 type
