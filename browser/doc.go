// Package browser tests the HTML reports in Chromium. It is a module of its own, so that a program that imports
// tilecheck does not download what drives a browser.
package browser
