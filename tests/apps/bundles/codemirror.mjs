export {python} from '@codemirror/lang-python';
export {basicSetup, EditorView} from 'codemirror';
