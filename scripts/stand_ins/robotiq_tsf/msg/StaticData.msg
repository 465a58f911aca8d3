Taxels[2] taxels
