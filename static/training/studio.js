export class Studio {
  refresh() {}
}
